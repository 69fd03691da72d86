-- What the text says causes what: one row for each pair of a cause and an effect of a connective.
create or replace view causal_relations as
from stated_relations('relations');
