-- How strongly FrameNet ties a word to causal and to anti-causal frames: the share of its occurrences
-- that lie in such a frame, times the log of their number (Hidey and McKeown, section 5.2).
-- @causal_probability The share of the word's occurrences that lie in a causal frame.
-- @anticausal_probability The share that lie in an anti-causal frame.
-- @causal_score The causal score, CS.
-- @anticausal_score The anti-causal score, ACS.
create or replace view framenet_scores as
select
    lemma,
    word_class,
    occurrences,
    causal / occurrences as causal_probability,
    anticausal / occurrences as anticausal_probability,
    causal_probability * ln(greatest(causal, 1)) as causal_score,
    anticausal_probability * ln(greatest(anticausal, 1)) as anticausal_score
from framenet_counts;
