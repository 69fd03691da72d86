-- Why linear models called each connective causal or not: a row for each weighted feature. For one model and
-- corpus in a large store, explain_predictions(model, corpus) is quicker.
-- @model The model's name.
-- @corpus The corpus's name.
-- @start_char Where the connective starts in the document's text.
-- @end_char Where the connective ends, exclusive.
-- @phrase The connective, in lower case.
-- @probability The probability that it is causal here.
-- @feature_group bias, conn, kld, framenet, wordnet, verbnet or inter.
-- @feature The feature's name.
-- @value The feature's value for this connective.
-- @weight The model's weight for the feature.
-- @contribution value times weight. A connective's contributions sum to the log-odds that it is causal.
create or replace view prediction_explanations as
from explain_predictions(null, null);
