-- Each crowd worker against the other workers of the same assignment.
create or replace view crowd_scores as
with crowd_work as not materialized (
    select * from span_work where source = 'crowd'
),
crowd_pieces as (from span_pieces('crowd_work'))
select * from piece_scores('crowd_pieces', 'crowd_pieces');
