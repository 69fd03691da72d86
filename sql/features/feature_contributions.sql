-- What each weighted feature adds to the log-odds that a span is causal. The arguments name tables: spans
-- as connective_features takes them, and tables like model_weights and model_phrases.
create or replace macro feature_contributions(spans, weights, phrases) as table
select span_id, feature_group, feature, value, weight, value * weight as contribution
from connective_features(spans, phrases)
join query_table(spans) using (span_id)
join query_table(weights) using (model, feature_group, feature);
