-- Each worker, model and current consensus against the experts, where both did the document.
-- @precision The share of their units that the experts matched.
-- @recall The share of the experts' units that they matched.
-- @f1 Matched units of both divided by all units of both.
create or replace view expert_agreement as
with consensus_work as not materialized (
    select corpus, document_id, method as worker, label, start_char, end_char, fragments
    from consensus_spans
    union all by name
    select corpus, document_id, method as worker, label
    from label_assignments
    join consensus_status using (corpus)
    where source = 'crowd' and kind = 'spans' and is_current
),
all_work as not materialized (
    select * from span_work where source <> 'expert'
    union all by name
    select *, 'consensus' as source from consensus_work
),
checked_work as not materialized (
    select * from all_work where document_id in (select document_id from assignments where source = 'expert')
)
select
    corpus, source, worker, label, measure,
    sum(marked_hits) / nullif(sum(marked_units), 0) as precision,
    sum(reference_hits) / nullif(sum(reference_units), 0) as recall,
    sum(matched) / nullif(sum(units), 0) as f1,
    sum(matched)::bigint as matched,
    sum(units)::bigint as units
from span_scores('checked_work', 'expert_work')
group by all;
