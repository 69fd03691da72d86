-- A linear model's candidates: where the phrases that it has seen as causal occur in the named table of
-- sentences. Of phrases that overlap, the longest is kept. opens and closes count from the sentence's start.
create or replace macro known_phrases(chosen, model_name) as table
with windows as (
    select
        sentence_id,
        start_char,
        list(lower(text)) over ahead as words,
        list(end_char) over ahead as ends
    from tokens
    semi join query_table(chosen) using (sentence_id)
    window ahead as (partition by sentence_id order by position rows between current row and 4 following)
),

lexicon as (
    select string_split(phrase, ' ') as wanted, wanted[1] as first_word
    from model_phrases
    where model = model_name and direction is not null and kld_causal > kld_noncausal
),

matches as (
    select sentence_id, start_char, max(ends[len(wanted)]) as end_char
    from windows
    join lexicon on words[1] = first_word and words[1 : len(wanted)] = wanted
    group by all
),

longest as (
    select own.*
    from matches as own
    anti join matches as other
        on other.sentence_id = own.sentence_id
        and other.start_char < own.end_char and own.start_char < other.end_char
        and (other.end_char - other.start_char, other.start_char) > (own.end_char - own.start_char, own.start_char)
)

select
    longest.*,
    longest.start_char - sentences.start_char as opens,
    longest.end_char - sentences.start_char as closes
from longest
join sentences using (sentence_id);
