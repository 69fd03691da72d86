-- The sentences behind each edge. Join it to causal_edges using (cause, effect, polarity).
-- @sentence The sentence that says so; NULL if its document is not parsed.
create or replace view edge_evidence as
select
    cause, effect, polarity, statement.corpus, documents.name as document, sentences.text as sentence,
    source, hedged, probability, statement.start_char, sentence_id, statement.document_id
from causal_statements as statement
join documents using (corpus, document_id)
left join sentences on sentences.document_id = statement.document_id
    and statement.start_char >= sentences.start_char and statement.start_char < sentences.end_char;
