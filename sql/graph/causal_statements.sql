-- Each place where a model or people found that one concept bears on another. Negated relations and bare
-- pronouns are left out.
-- @cause The normalised cause.
-- @effect The normalised effect.
-- @source model, crowd or expert.
-- @start_char Where the connective or the marked span starts in the document's text.
create or replace view causal_statements as
with stated as (
    select corpus, document_id, 'model' as source, cause, effect, polarity, connective_start as start_char, hedged, probability
    from causal_relations
    where not negated
    union all by name
    select *, false as hedged from crowd_statements
),

normalised as (
    select distinct * replace (concept(cause) as cause, concept(effect) as effect) from stated
)

from normalised where cause <> effect;
