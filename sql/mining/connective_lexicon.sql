-- Each labelled phrase, ranked by how surely it is causal.
-- @phrase The phrase in lower case.
-- @occurrences How many times it was labelled, on either side.
-- @causal How many of those labels are causal.
-- @noncausal How many of them are not.
-- @causal_share causal / occurrences.
-- @confidence The lower end of the share's 95% Wilson interval, by which the phrases are ranked.
-- @direction Its commonest direction where it is causal: reason or result.
-- @is_seed Whether it holds a seed, and so was not discovered.
-- @example A sentence that holds it, in its commoner class.
create or replace view connective_lexicon as
with sides as (
    select
        corpus,
        pair_number,
        is_causal,
        unnest([source_phrase, target_phrase]) as phrase,
        unnest([source_direction, target_direction]) as direction,
        unnest([source_sentence_id, target_sentence_id]) as sentence_id,
        unnest([seed_side <> 'target', seed_side <> 'source']) as is_seed
    from distant_labels
),

counted as (
    select
        corpus,
        phrase,
        count(*) as occurrences,
        count(*) filter (is_causal) as causal,
        count(*) filter (not is_causal) as noncausal,
        causal / occurrences as causal_share,
        count(*) filter (direction = 'reason') as reasons,
        count(*) filter (direction = 'result') as results,
        bool_or(is_seed) as is_seed,
        arg_min(sentence_id, (not is_causal, pair_number, sentence_id)) as causal_example,
        arg_min(sentence_id, (is_causal, pair_number, sentence_id)) as noncausal_example
    from sides
    group by corpus, phrase
)

select
    corpus, phrase, occurrences, causal, noncausal, causal_share,
    greatest(0, causal + 1.92 - 1.96 * sqrt(causal_share * noncausal + 0.9604)) / (occurrences + 3.84) as confidence,
    case when results > reasons then 'result' when reasons > 0 then 'reason' end as direction,
    is_seed,
    sentences.text as example
from counted
join sentences on sentence_id = if(causal >= noncausal, causal_example, noncausal_example)
order by corpus, confidence desc, occurrences, phrase;
