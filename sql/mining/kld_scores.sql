-- How strongly each aligned phrase stands in for causal and for non-causal connectives (Hidey and McKeown, section 5.1).
-- @phrase The phrase in lower case.
-- @causal KL(p1 || q1) in nats, negated when p1 < q1.
-- @noncausal KL(p2 || q2) in nats, negated when p2 < q2.
-- @occurrences How many times it is one side of an aligned pair of phrases.
-- @p1 Equation 3: the chance of the phrase on one side of a causal pair whose other side lacks it.
-- @p2 Equation 4: the same for a non-causal pair.
-- @q1 Equation 5: the same for a pair that is non-causal or other.
-- @q2 Equation 6: the same for a pair that is causal or other.
create or replace view kld_scores as
from phrase_divergences('classed_phrases');
