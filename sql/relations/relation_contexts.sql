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
        -- The month, the name and the tin are no modals.
        (translate(left(sentence, lead), '|’', ' ''') || ' | ' || connective)
            .regexp_replace('(\w )May\b([ |]*[^ |A-Z])|(\w )can( +\| \w*[^e]ed\b)', '\1\3noun\2\4', 'g')
    )
        -- Asides go, and so do the denials that affirm: "no doubt", "nobody denies".
        .regexp_replace(
            '\([^()|]*\)|\b(no|little|without( a| any)?|beyond) (doubt|wonder|question)\b'
            || '|\b(nobody|no one|few|\w*not|\w+n''t)( can| could| would| be)? (den(y|ies|ied)|doubt(s|ed)?)\b', '', 'g'
        )
        -- These end like adverbs, which a cue may reach across.
        .regexp_replace('\b(fl|repl|appl|suppl|compl|rel|multipl|famil|jul|ital)y\b', '\1i', 'g')
        .regexp_replace('([,;:])', ' \1 ', 'g')
    ) as before,
    ' ' || one_line(lower(rest)) as after
from parted;
