-- Detected relations that involve their document's title, under the four labels of Hanawa et al. (section 3.1).
-- The span is the other argument.
-- @label PRO or SUP if the title promotes or suppresses the span; PRO_BY or SUP_BY if the span does so to the title.
-- @start_char Where the span starts in the document's text.
-- @end_char Where it ends, exclusive.
-- @text The span's words.
create or replace view title_relations as
with titled as (
    select
        relation.*,
        -- "Mercury (element)" is "mercury". In an article, a bare "it" mostly stands for its subject.
        concept(coalesce(title, name)) as topic,
        coalesce(mentions(concept(cause), topic), lower(cause) in ('it', 'they'), false) as is_cause,
        coalesce(mentions(concept(effect), topic), lower(effect) in ('it', 'they'), false) as is_effect
    from causal_relations as relation
    join documents using (corpus, document_id)
    where not negated and cause is not null and effect is not null
)

select distinct
    corpus,
    document,
    upper(left(polarity, 3)) || if(is_cause, '', '_BY') as label,
    if(is_cause, effect_start, cause_start) as start_char,
    if(is_cause, effect_end, cause_end) as end_char,
    if(is_cause, effect, cause) as text,
    model,
    document_id
from titled
where is_cause <> is_effect;
