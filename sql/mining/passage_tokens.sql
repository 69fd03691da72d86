-- Each passage's tokens, with positions and heads counted within the passage. It takes the names of a
-- table of passage_sentences rows and of a table shaped like syntax.
create or replace macro passage_tokens(sentence_table, token_table) as table
with placed as (
    select
        passages.* exclude (passage_start, passage_end),
        tokens.* exclude (sentence_id, position),
        tokens.position as sentence_position,
        row_number() over (partition by pair_id, side order by tokens.start_char)::integer - 1 as position,
        count(*) over (partition by pair_id, side) as passage_length
    from query_table(sentence_table) as passages
    join query_table(token_table) as tokens using (sentence_id)
    where tokens.start_char >= passage_start and tokens.start_char < passage_end
)

select
    * exclude (passage_length) replace (
        case
            when head - sentence_position + position between 0 and passage_length - 1
            then head - sentence_position + position
        end as head,
        lower(coalesce(lemma, text)) as lemma
    ),
    lower(text) as word
from placed;
