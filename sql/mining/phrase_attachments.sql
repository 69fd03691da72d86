-- For each token in a named table shaped like syntax, the layer of its head's phrase that it joins.
-- From the inside out: 1 the core (determiners, objects), 2 a noun's postmodifiers or a verb's
-- auxiliaries, 3 coordinated phrases, 4 the clause (subject, fronted adjuncts), 5 coordinated clauses,
-- 6 the subordinator or wh-word. A root's or other word's own phrase is described too.
create or replace macro phrase_attachments(token_table) as table
with dependents as (
    select
        sentence_id,
        head as position,
        bool_or(dep in ('nsubj', 'nsubjpass', 'csubj', 'csubjpass', 'expl')) as has_subject,
        bool_or(dep in ('pobj', 'pcomp')) as has_object,
        min(position) filter (dep in ('aux', 'auxpass')) as first_auxiliary
    from query_table(token_table)
    group by sentence_id, head
),

words as (
    select
        sentence_id, position, head, dep, coalesce(tag, pos, 'X') as tag, first_auxiliary,
        coalesce(has_subject, false) as has_subject,
        case
            when has_subject then 'VP'
            when has_object or dep in ('prep', 'agent') then 'PP'
            when pos in ('VERB', 'AUX') and dep not in ('amod', 'compound', 'aux', 'auxpass') then 'VP'
            -- These stand bare in their head's phrase.
            when dependents.position is null and dep not in ('advmod', 'acomp') and head is not null
                and (dep in ('amod', 'compound', 'nummod', 'nmod', 'poss', 'det', 'mark')
                    or pos not in ('NOUN', 'PROPN', 'PRON', 'NUM')) then null
            when pos in ('ADJ', 'VERB', 'AUX') and dep not in ('nsubj', 'nsubjpass', 'dobj', 'pobj') then 'ADJP'
            when pos in ('ADV', 'SCONJ', 'ADP', 'CCONJ') then 'ADVP'
            else 'NP'
        end as category
    from query_table(token_table)
    left join dependents using (sentence_id, position)
),

chosen as (
    select
        word.*,
        word.position > word.head as is_right,
        abs(word.position - word.head) as distance,
        case
            when word.dep in ('punct', 'cc', 'preconj') then null
            when word.dep = 'conj' then if(head.category = 'VP' and word.has_subject, 5, 3)
            when head.category = 'NP' then if(is_right and word.dep not in ('case', 'compound'), 2, 1)
            when head.category <> 'VP' or is_right then 1
            when word.position >= head.first_auxiliary and word.dep not like '_subj%' then 2
            when word.dep = 'mark' or word.tag like 'W%' then 6
            else 4
        end as layer
    from words as word
    left join words as head on head.sentence_id = word.sentence_id and head.position = word.head
),

-- A dependent cannot lie in a layer inside that of one nearer to the head.
nested as (
    select
        * replace (
            if(layer is null, null, max(layer) over (partition by sentence_id, head, is_right order by distance)) as layer
        )
    from chosen
)

-- Commas and conjunctions go with the next dependent outwards. The outermost keep NULL: the top layer.
select
    * exclude (is_right, distance, first_auxiliary) replace (
        min(layer) over (partition by sentence_id, head, is_right order by distance desc) as layer
    )
from nested;
