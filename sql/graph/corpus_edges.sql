-- The edges of each corpus: from the cache where it is current, and otherwise worked out afresh.
create or replace view corpus_edges as
with caches as (from graph_fingerprints)

select * from cached_edges semi join (from caches where is_cached) using (corpus)
union all
select corpus, cause, effect, polarity, count(*) as support
from causal_statements semi join (from caches where not is_cached) using (corpus)
group by all;
