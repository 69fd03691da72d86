-- The rows of connective_labels, placed in their sentences and, where they have one, in their pair.
-- A label in a document that is not parsed yet has no row.
-- @side source or target; NULL if the document is in no pair.
create or replace view labelled_connectives as
with sides as (
    select corpus, source_document_id as document_id, pair_number, 'source' as side from pairs where method = 'given'
    union all
    select corpus, target_document_id, pair_number, 'target' from pairs where method = 'given'
)

select
    documents.corpus,
    documents.name as document,
    sides.pair_number,
    sides.side,
    sentences.sentence_id,
    labels.start_char,
    labels.end_char,
    labels.is_causal,
    labels.direction
from connective_labels as labels
join documents using (document_id)
join sentences
    on sentences.document_id = labels.document_id
    and labels.start_char >= sentences.start_char
    and labels.start_char < sentences.end_char
left join sides on sides.document_id = labels.document_id and sides.corpus = documents.corpus;
