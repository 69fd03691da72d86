-- The causal graph of the whole store: statements from models and people, grouped by normalised cause and
-- effect. edge_evidence has the sentences, and corpus_edges the graph of each corpus.
-- @support How many statements say so.
create or replace view causal_edges as
select cause, effect, polarity, count(*) as support
from causal_statements
group by all;
