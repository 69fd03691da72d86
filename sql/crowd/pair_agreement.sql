-- Agreement of each pair of workers over the assignments that they share. The mean of the exact
-- scores is the figure that bratiaa reports.
-- @worker_a The worker whose name sorts first.
-- @worker_b The other worker.
-- @f1 Matched units of both divided by all units of both.
create or replace view pair_agreement as
with crowd_pieces as (from span_pieces('crowd_work'))
select
    corpus,
    worker as worker_a,
    other_worker as worker_b,
    measure,
    sum(matched) / nullif(sum(units), 0) as f1,
    sum(units)::bigint as units
from piece_scores('crowd_pieces', 'crowd_pieces', by_pair := true)
group by all;
