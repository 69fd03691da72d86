-- The edges into any node that mentions the phrase: what promotes it, and what suppresses it.
create or replace macro causes_of(phrase) as table
from causal_edges where mentions(effect, phrase) order by support desc, cause, effect;
