-- Every feature of Hidey and McKeown, sections 5.1 and 5.2, as one row for each span and feature.
-- Training, prediction and explanation all read it. spans names a table with span_id, model, sentence_id,
-- start_char and end_char; phrases names a table like model_phrases.
create or replace macro connective_features(spans, phrases) as table
with connectives as (
    select span_id, model, phrase from span_texts(spans)
),

sections as (
    from section_words(spans)
),

categories as (
    select *, count(*) over (partition by span_id, section) as peers
    from category_features(spans, 'sections')
),

framenet as (
    select span_id, section, sum(causal_score) as causal, sum(anticausal_score) as anticausal
    from sections
    join framenet_scores using (lemma, word_class)
    group by all
),

-- Raw divergences span five orders of magnitude, so a linear model would see only the commonest phrases.
kld as (
    select span_id, asinh(1e4 * kld_causal) / 4 as causal, asinh(1e4 * kld_noncausal) / 4 as noncausal
    from connectives
    join query_table(phrases) using (model, phrase)
),

features (span_id, feature_group, feature, value) as (
    select span_id, 'bias', 'bias', 1::double from connectives
    union all
    select span_id, 'conn', 'conn=' || phrase, 1 from connectives
    union all
    select span_id, 'kld', 'kld:causal', causal from kld
    union all
    select span_id, 'kld', 'kld:noncausal', noncausal from kld
    union all
    select span_id, 'framenet', 'framenet:' || section || ':causal', causal from framenet
    union all
    select span_id, 'framenet', 'framenet:' || section || ':anticausal', anticausal from framenet
    union all
    select span_id, lexicon, feature, 1 from categories
    union all
    -- A span's interactions have unit length together, or their number would drown the rest.
    select span_id, 'inter', before.feature || ' & ' || after.feature, 1 / sqrt(before.peers * after.peers)
    from (from categories where section = 'before') as before
    join (from categories where section = 'after') as after using (span_id)
)

select * from features where value <> 0;
