-- The accepted spans of people and models, and one row without offsets for each assignment, so
-- that "read it, found nothing" counts in a comparison and "never saw it" does not.
create or replace view span_work as
select corpus, document_id, source, worker, label, start_char, end_char, fragments
from accepted_spans
union all by name
select corpus, document_id, source, worker, label
from label_assignments;
