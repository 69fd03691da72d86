-- How long spans are, in words and in chunks (Hanawa et al., Figures 7 and 8).
-- @unit words or chunks.
-- @length How many of them a span has.
-- @spans How many annotations are that long.
-- @share Their share of this source's annotations with this label.
-- @two_match_spans How many distinct spans with two votes or more are that long.
create or replace view span_lengths as
with measured as (
    select corpus, source, label, votes, unnest(['words', 'chunks']) as unit, unnest([words, chunks]) as length
    from span_profiles
)
select
    corpus, source, label, unit, length,
    sum(votes)::bigint as spans,
    spans / sum(spans) over (partition by corpus, source, label, unit) as share,
    count(*) filter (votes >= 2) as two_match_spans
from measured
group by corpus, source, label, unit, length;
