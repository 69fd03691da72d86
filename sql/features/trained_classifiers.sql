-- Each connective classifier in the store, with its main settings.
-- @examples How many labelled connectives it learned from.
-- @features Its feature groups, if it is linear.
-- @weights How many of its weights are not zero, if it is linear.
-- @alpha The strength of the elastic net that the grid search chose.
-- @validation_f1 The F1 that chose its settings: on the development corpus, or else on a tenth of the examples.
create or replace view trained_classifiers as
with sizes as (
    select model, count(*) as weights from model_weights group by model
)

select
    model,
    kind,
    trained_on,
    (settings ->> 'examples')::bigint as examples,
    array_to_string((settings -> 'features')::varchar[], ',') as features,
    weights,
    (settings ->> 'alpha')::double as alpha,
    (settings ->> 'validation_f1')::double as validation_f1,
    seed
from models
left join sizes using (model)
where task = 'connectives';
