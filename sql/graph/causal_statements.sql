-- Each place where a model or people found that one concept bears on another. Negated relations and bare
-- pronouns are left out. Rows come from the cache where it is current, and are otherwise worked out afresh.
create or replace view causal_statements as
with caches as materialized (from graph_fingerprints),

outdated as (from caches where not is_cached)

select * from cached_statements semi join (from caches where is_cached) using (corpus)
union all by name
from fresh_statements('outdated');
