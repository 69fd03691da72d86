-- The spans that `crowd aggregate` inferred. A corpus whose crowd work has changed since then has
-- no rows here; consensus_status says so.
-- @text The span's words.
create or replace view consensus_spans as
select
    corpus,
    documents.name as document,
    label,
    start_char,
    end_char,
    span_text(documents.text, start_char, end_char, fragments) as text,
    confidence,
    method,
    fragments,
    document_id
from spans
join documents using (document_id)
join consensus_status using (corpus)
where source = 'consensus' and kind = 'spans' and is_current;
