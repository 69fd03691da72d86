-- Each relation of the named table with the words around its connective, in lower case and evenly spaced, for
-- the rules on negation and hedging.
-- @connective The connective, as written.
-- @before The sentence up to the connective's end, with a space at its start and a bar before the connective.
-- @after The rest of the sentence, with a space at its start.
create or replace macro relation_contexts(found) as table
with parted as (
    select
        relations.*,
        document_id,
        sentences.text as sentence,
        relations.start_char - sentences.start_char as lead,
        sentences.text[lead + 1 : relations.end_char - sentences.start_char] as connective,
        sentences.text[relations.end_char - sentences.start_char + 1 :] as rest
    from query_table(found) as relations
    join sentences using (sentence_id)
)

select
    * exclude (lead, rest),
    ' ' || one_line(lower(
        translate(left(sentence, lead), '|’', ' ''') || ' | ' || connective
    ).regexp_replace('\([^()|]*\)', '', 'g').regexp_replace('([,;:])', ' \1 ', 'g')) as before,
    ' ' || one_line(lower(rest)) as after
from parted;
