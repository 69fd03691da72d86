-- Evaluations that no longer describe their corpus.
-- @severity error for a broken invariant, note for something that may be unintended.
-- @problem What is wrong.
-- @example Where it is wrong.
create or replace view check_classifier as
with scored as (
    select model, corpus, items from evaluations where measure = 'connective'
),

labels as (
    select * from scored join labelled_connectives using (corpus)
),

compared as (
    select labels.model, corpus, items, count(*) as labels, count(predictions.probability) as predicted
    from labels
    left join (select distinct * from label_predictions) as predictions
        on predictions.model = labels.model
        and predictions.sentence_id = labels.sentence_id
        and predictions.start_char = labels.start_char
        and predictions.end_char = labels.end_char
        and predictions.is_causal = labels.is_causal
        and predictions.direction is not distinct from labels.direction
    group by all
)

select
    'note' as severity,
    'the labels have changed since a model was scored on them; run altlexdb evaluate' as problem,
    model || ' on ' || corpus as example
from compared
where items <> labels or items <> predicted;
