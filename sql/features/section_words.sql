-- The content words of each connective's sentence, in the three sections of the paper: before, connective
-- and after. Each section has one root, and the root's dependants in the section are its arguments.
-- spans names a table with span_id, sentence_id, start_char and end_char.
create or replace macro section_words(spans) as table
with parsed as (
    select sentence_id, position, start_char, end_char, lemma, pos, tag, entity, head, dep
    from syntax
    where sentence_id in (select sentence_id from query_table(spans))
),

words as (
    select
        word.* exclude (head, lemma),
        lower(word.lemma) as lemma,
        case word.pos
            when 'ADJ' then 'adjective'
            when 'ADV' then 'adverb'
            when 'VERB' then 'verb'
            when 'AUX' then 'verb'
            else 'noun'
        end as word_class,
        -- A preposition's object is an argument of the word that the preposition hangs on.
        coalesce(preposition.head, word.head) as head
    from parsed as word
    left join (from parsed where dep in ('prep', 'agent')) as preposition
        on preposition.sentence_id = word.sentence_id and preposition.position = word.head
    where word.pos in ('NOUN', 'PROPN', 'VERB', 'AUX', 'ADJ', 'ADV') and word.tag is distinct from 'MD'
),

sectioned as (
    select
        span.span_id,
        case
            when words.end_char <= span.start_char then 'before'
            when words.start_char < span.end_char then 'connective'
            else 'after'
        end as section,
        abs(words.start_char - span.start_char) as distance,
        words.* exclude (sentence_id, start_char, end_char)
    from query_table(spans) as span
    join words using (sentence_id)
),

-- Cutting the tree at the connective leaves each section one or more tops.
tops as (
    select word.*
    from sectioned as word
    anti join sectioned as parent
        on (parent.span_id = word.span_id and parent.section = word.section and parent.position = word.head)
),

-- The root is the sentence's own, or else a noun or verb, the nearer to the connective the better.
roots as (
    select
        span_id,
        section,
        arg_min(position, (head is not null, word_class in ('adjective', 'adverb') or dep like 'aux%', distance)) as root
    from tops
    group by all
)

select
    span_id,
    section,
    case root when position then 'root' when head then 'argument' end as role,
    lemma,
    word_class,
    entity
from sectioned
left join roots using (span_id, section);
