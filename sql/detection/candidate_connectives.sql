-- Every phrase that detect considered as a connective, whether or not it proved causal.
-- @is_causal Whether it became a relation, which it does at a probability of 0.5.
create or replace view candidate_connectives as
select
    documents.corpus,
    documents.name as document,
    sentence_id,
    candidates.start_char,
    candidates.end_char,
    phrase,
    probability,
    probability >= 0.5 as is_causal,
    model,
    sentences.text as sentence
from candidates
join sentences using (sentence_id)
join documents using (document_id);
