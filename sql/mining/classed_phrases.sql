-- All aligned pairs of phrases, counted by class. A distant label is causal or noncausal, and every
-- smallest aligned pair that overlaps no label is other.
-- @class causal, noncausal or other.
-- @occurrences How many times the two phrases are aligned with this class.
create or replace view classed_phrases as
-- Overlapped pairs are subtracted, so that distant_labels is read once and a filter on corpus reaches its scans.
with touched as (
    select
        labels.corpus,
        labels.pair_id,
        unnest([
            {
                source_phrase: labels.source_phrase, target_phrase: labels.target_phrase, weight: 1,
                class: if(is_causal, 'causal', 'noncausal'), place: [labels.source_position, labels.target_position]
            },
            {
                source_phrase: phrases.source_phrase, target_phrase: phrases.target_phrase, weight: -1,
                class: 'other', place: [phrases.source_position, phrases.target_position]
            }
        ], max_depth := 2)
    from distant_labels as labels
    left join aligned_phrases as phrases
        on labels.corpus = phrases.corpus
        and labels.pair_id = phrases.pair_id
        and (
            labels.source_position - phrases.source_position between 1 - labels.source_length and phrases.source_length - 1
            or labels.target_position - phrases.target_position between 1 - labels.target_length and phrases.target_length - 1
        )
),

weighted as (
    select distinct * from touched
    union all by name
    select corpus, source_phrase, target_phrase, 'other' as class, 1 as weight from aligned_phrases
)

select corpus, source_phrase, target_phrase, class, sum(weight)::bigint as occurrences
from weighted
group by all
having occurrences > 0;
