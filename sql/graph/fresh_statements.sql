-- The rows of causal_statements, worked out without the cache, for the corpora that the named table lists.
create or replace macro fresh_statements(chosen) as table
with own_relations as materialized (
    from relations
    where sentence_id in (
        select sentence_id from sentences
        where document_id in (select document_id from documents semi join query_table(chosen) using (corpus))
    )
),

stated as (
    select corpus, document_id, 'model' as source, cause, effect, polarity, connective_start as start_char, hedged, probability
    from stated_relations('own_relations')
    where not negated
    union all by name
    select *, false as hedged from crowd_statements(chosen)
),

normalised as (
    select distinct * replace (concept(cause) as cause, concept(effect) as effect) from stated
)

from normalised where cause <> effect;
