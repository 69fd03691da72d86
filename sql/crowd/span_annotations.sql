-- Every span with its words, whoever marked it. Failed work is here, and outdated consensus is not.
-- @text The span's words.
create or replace view span_annotations as
select
    graded.corpus,
    documents.name as document,
    worker,
    source,
    label,
    start_char,
    end_char,
    span_text(documents.text, start_char, end_char, fragments) as text,
    accepted,
    fragments,
    local_id,
    confidence,
    document_id
from graded_spans as graded
join documents using (corpus, document_id)
where source <> 'consensus'
union all by name
select * exclude (method), method as worker, 'consensus' as source, true as accepted
from consensus_spans;
