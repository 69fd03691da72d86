-- The connectives that each round of bootstrapping added to a model's training data.
create or replace view bootstrap_additions as
select
    model,
    round,
    kept,
    documents.corpus,
    pair_number,
    side,
    documents.name as document,
    examples.start_char,
    examples.end_char,
    phrase,
    is_causal,
    sentences.text as sentence
from bootstrap_examples as examples
join bootstrap_rounds using (model, round)
join sentences using (sentence_id)
join documents using (document_id);
