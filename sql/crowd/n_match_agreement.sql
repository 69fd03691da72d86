-- How many spans n-match keeps, and how well they agree with the raw annotations (Hanawa et al.,
-- Table 2 and Figure 5).
-- @n The least number of votes.
-- @spans How many spans have that many votes.
-- @f1 F1 between those spans and each worker's, pooled.
create or replace view n_match_agreement as
with kept as not materialized (
    select
        * exclude (votes),
        'consensus' as source,
        unnest(range(1, votes + 1))::varchar as worker
    from span_votes
),
pooled as (
    select
        corpus, label, measure, worker::integer as n,
        sum(matched) as matched,
        sum(marked_units) as marked_units,
        sum(reference_units) as reference_units,
        sum(marked_units // others) filter (measure = 'exact') as spans
    from span_scores('kept', 'crowd_work')
    group by all
)
select
    corpus,
    label,
    n,
    (max(spans) over (partition by corpus, label, n))::bigint as spans,
    measure,
    -- A document where n-match keeps nothing has no row, but its raw units count. 1-match sees them all.
    matched / (marked_units + max(reference_units) over (partition by corpus, label, measure)) as f1
from pooled;
