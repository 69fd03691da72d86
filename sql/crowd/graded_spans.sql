-- Every stored span, with its corpus and whether its assignment was accepted.
-- @accepted False when the work failed its quality check.
create or replace view graded_spans as
with failed as (
    select document_id, source, worker, list(label) as labels, bool_or(label is null) as every_label
    from assignments
    where not accepted
    group by all
)
select
    documents.corpus,
    spans.*,
    not coalesce(failed.every_label or list_contains(failed.labels, spans.label), false) as accepted
from spans
join documents using (document_id)
left join failed using (document_id, source, worker);
