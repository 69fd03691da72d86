-- A linear model's candidates: where the phrases that it has seen as causal occur in the named table of
-- sentences. opens and closes count from the sentence's start.
create or replace macro known_phrases(chosen, model_name) as table
with windows as (
    select
        sentence_id,
        start_char,
        tag,
        list(lower(text)) over ahead as words,
        list(end_char) over ahead as ends
    from tokens
    semi join query_table(chosen) using (sentence_id)
    window ahead as (partition by sentence_id order by position rows between current row and 4 following)
),

-- The rarest phrases of a large training set are mostly slips of word alignment.
lexicon as (
    select string_split(phrase, ' ') as wanted, wanted[1] as first_word, causal_examples
    from model_phrases
    where model = model_name
    qualify causal_examples > sum(causal_examples) over () / 2000
),

-- A longer phrase beats its part unless it is far rarer: "because of" does, and "because in" does not.
-- The modal of "can cause" is a hedge, and no part of the connective.
matches as (
    select sentence_id, start_char, ends[len(wanted)] as end_char, causal_examples * 5 ** len(wanted) as strength
    from windows
    join lexicon on words[1] = first_word and words[1 : len(wanted)] = wanted
    where tag is distinct from 'MD'
),

strongest as (
    select own.* exclude (strength)
    from matches as own
    anti join matches as other
        on other.sentence_id = own.sentence_id
        and other.start_char < own.end_char and own.start_char < other.end_char
        and (other.strength, other.start_char, other.end_char) > (own.strength, own.start_char, own.end_char)
)

select
    strongest.*,
    strongest.start_char - sentences.start_char as opens,
    strongest.end_char - sentences.start_char as closes
from strongest
join sentences using (sentence_id);
