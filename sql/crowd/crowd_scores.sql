-- Each crowd worker against the other workers of the same assignment: span_scores of the crowd
-- with itself.
create or replace view crowd_scores as
with crowd_pieces as (from span_pieces('crowd_work'))
select * exclude (other_worker) from piece_scores('crowd_pieces', 'crowd_pieces');
