-- The parts of speech of spans' head words (Hanawa et al., Table 3).
-- @spans How many annotations have such a head.
-- @share Their share of this source's annotations with this label.
-- @two_match_spans How many distinct spans with two votes or more have such a head.
-- @two_match_share Their share of those spans.
create or replace view head_word_tags as
select
    corpus, source, label, head_pos,
    sum(votes)::bigint as spans,
    spans / sum(spans) over labelled as share,
    count(*) filter (votes >= 2) as two_match_spans,
    two_match_spans / nullif(sum(two_match_spans) over labelled, 0) as two_match_share
from span_profiles
group by corpus, source, label, head_pos
window labelled as (partition by corpus, source, label);
