select corpus, phrase, direction, is_seed, causal, noncausal, confidence, example
from connective_lexicon
where $chosen and causal > 0
qualify row_number() over (partition by corpus order by confidence desc, phrase) <= 100
order by confidence desc, phrase;
