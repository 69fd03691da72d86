-- Why a linear model called each connective of a corpus causal or not: a row for each weighted feature of
-- each span that detection considered or evaluation classified. A span's contributions sum to its log-odds.
-- NULL stands for every model or corpus.
-- @value The feature's value for this connective.
-- @contribution value times weight.
create or replace macro explain_predictions(model_name, corpus_name) as table
with classified as (
    select model, sentence_id, start_char, end_char from candidates
    union
    select model, sentence_id, start_char, end_char from label_predictions
),

explained as materialized (
    select row_number() over () as span_id, documents.corpus, documents.name as document, classified.*
    from classified
    join sentences using (sentence_id)
    join documents using (document_id)
    where model in (select model from model_weights)
        and model = coalesce(model_name, model)
        and corpus = coalesce(corpus_name, corpus)
)

select
    model,
    corpus,
    document,
    sentence,
    start_char,
    end_char,
    phrase,
    1 / (1 + exp(least(-sum(contribution) over (partition by span_id), 700))) as probability,
    feature_group,
    feature,
    value,
    weight,
    contribution
from span_texts('explained')
join feature_contributions('explained', 'model_weights', 'model_phrases') using (span_id);
