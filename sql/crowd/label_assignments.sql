-- Accepted assignments with one row per label: "every label" is spelled out as the labels that
-- the corpus uses.
create or replace view label_assignments as
with placed as not materialized (
    select documents.corpus, assignments.*
    from assignments
    join documents using (document_id)
),
corpus_labels as (
    select corpus, label from accepted_spans
    union
    select corpus, label from placed where label is not null and accepted
),
spelled_out as (
    select * from placed where label is not null
    union all
    select placed.* replace (corpus_labels.label as label)
    from placed
    join corpus_labels using (corpus)
    where placed.label is null
)
select corpus, document_id, source, worker, label
from spelled_out
group by all
having bool_and(accepted);
