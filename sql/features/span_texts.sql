-- The rows of a named table of spans (sentence_id, start_char, end_char), each with its sentence, its offsets
-- within that sentence, its phrase in lower case, and a key that is equal for sentences that differ only
-- in case, spacing and punctuation.
create or replace macro span_texts(spans) as table
select
    span.*,
    sentences.text as sentence,
    span.start_char - sentences.start_char as sentence_start,
    least(span.end_char, sentences.end_char) - sentences.start_char as sentence_end,
    regexp_replace(lower(sentences.text[sentence_start + 1 : sentence_end]), '\s+', ' ', 'g') as phrase,
    md5_number_lower(regexp_replace(lower(sentences.text), '-[lr][rsc]b-|[^\pL\pN]', '', 'g')) as sentence_key
from query_table(spans) as span
join sentences using (sentence_id);
