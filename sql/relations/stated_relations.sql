-- The rows of causal_relations for the named table of relations, so that a few cost no more than a few.
-- @cause The cause, less any wrapping such as "a lack of" that polarity accounts for; NULL if none was found.
-- @effect The effect, likewise.
-- @negated Whether the sentence denies the relation, as in "does not cause".
-- @hedged Whether the sentence gives it as possible or supposed, as in "may cause".
-- @polarity promotes if more of the cause brings more of the effect, suppresses if it brings less.
-- @connective_start Where the connective starts in the document's text.
-- @connective_end Where the connective ends, exclusive.
-- @cause_start Where the cause starts in the document's text.
-- @cause_end Where the cause ends, exclusive.
-- @effect_start Where the effect starts in the document's text.
-- @effect_end Where the effect ends, exclusive.
-- @cause_phrase The whole cause as it was marked, wrapping included.
-- @effect_phrase The whole effect as it was marked, wrapping included.
create or replace macro stated_relations(found) as table
with joined as (
    select
        documents.corpus,
        documents.name as document,
        relation.*,
        cause.text as cause_phrase,
        effect.text as effect_phrase,
        cause.start_char as cause_offset,
        effect.start_char as effect_offset,
        phrase_core(cause.text) as cause_core,
        phrase_core(effect.text) as effect_core,
        connective_suppresses(relation.connective) <> is_inverted(before) as suppresses,
        governs_connective(before, '\bfail(s|ed|ing|ure)? to') or regexp_matches(before, '\| fail\w* to\b') as fails
    from relation_contexts(found) as relation
    join documents using (document_id)
    left join arguments as cause on cause.relation_id = relation.relation_id and cause.role = 'cause'
    left join arguments as effect on effect.relation_id = relation.relation_id and effect.role = 'effect'
)

select
    corpus,
    document,
    sentence,
    connective,
    direction,
    probability,
    cause_core.text as cause,
    effect_core.text as effect,
    -- "Fails to prevent" flips twice (Hanawa et al., table 5), but "fails to cause" just denies.
    is_negated(before, after) or (fails and not suppresses) as negated,
    is_hedged(before, after) as hedged,
    if(
        ((suppresses and not fails)::int + cause_core.flips::int + effect_core.flips::int) % 2 = 1, 'suppresses', 'promotes'
    ) as polarity,
    start_char as connective_start,
    end_char as connective_end,
    (cause_offset + cause_core.lead)::int as cause_start,
    (cause_start + length(cause))::int as cause_end,
    (effect_offset + effect_core.lead)::int as effect_start,
    (effect_start + length(effect))::int as effect_end,
    cause_phrase,
    effect_phrase,
    model,
    relation_id,
    sentence_id,
    document_id
from joined;
