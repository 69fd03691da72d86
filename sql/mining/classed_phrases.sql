-- All aligned pairs of phrases, counted by class. A distant label is causal or noncausal, and every
-- smallest aligned pair that overlaps no label is other.
-- @class causal, noncausal or other.
-- @occurrences How many times the two phrases are aligned with this class.
create or replace view classed_phrases as
with labels as (
    select
        corpus, pair_id, source_phrase, target_phrase, is_causal,
        source_position, source_length, target_position, target_length
    from distant_labels
),

unlabelled as (
    select corpus, source_phrase, target_phrase
    from aligned_phrases as phrases
    anti join labels
        on labels.corpus = phrases.corpus
        and labels.pair_id = phrases.pair_id
        and (
            labels.source_position - phrases.source_position between 1 - labels.source_length and phrases.source_length - 1
            or labels.target_position - phrases.target_position between 1 - labels.target_length and phrases.target_length - 1
        )
)

select corpus, source_phrase, target_phrase, if(is_causal, 'causal', 'noncausal') as class, count(*) as occurrences
from labels
group by all
union all
select corpus, source_phrase, target_phrase, 'other', count(*)
from unlabelled
group by all;
