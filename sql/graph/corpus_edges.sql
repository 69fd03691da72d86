-- The causal graph of each corpus.
-- @support How many statements say so.
create or replace view corpus_edges as
select corpus, cause, effect, polarity, count(*) as support
from causal_statements
group by all;
