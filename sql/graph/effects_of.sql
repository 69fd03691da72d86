-- The edges out of any node that mentions the phrase: what it promotes, and what it suppresses.
create or replace macro effects_of(phrase) as table
from causal_edges where mentions(cause, phrase) order by support desc, effect, cause;
