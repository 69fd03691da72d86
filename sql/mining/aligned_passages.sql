-- Each pair of passages with its text. Offsets count within each side's own document.
-- @source_document The name of the document that holds the source passage.
-- @target_document The name of the document that holds the target passage.
-- @source_text The source passage.
-- @target_text The target passage.
create or replace view aligned_passages as
select
    pairs.corpus,
    pairs.pair_number,
    pairs.title,
    pairs.source_start,
    pairs.source_end,
    pairs.target_start,
    pairs.target_end,
    pairs.score,
    pairs.method,
    source.name as source_document,
    target.name as target_document,
    source.text[pairs.source_start + 1 : pairs.source_end] as source_text,
    target.text[pairs.target_start + 1 : pairs.target_end] as target_text
from pairs
join documents as source on source.document_id = pairs.source_document_id
join documents as target on target.document_id = pairs.target_document_id;
