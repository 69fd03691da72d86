-- Causes and effects read off the parse, for the relations in the named table. Rows are shaped like arguments.
create or replace macro parse_arguments(found) as table
with words as (from subtree_words(found)),

-- The connective's highest word. A subordinator or an adverb marks a clause; other connectives head their complement.
anchors as (
    select
        relation_id, relation.sentence_id, direction, relation.start_char as opens, relation.end_char as closes,
        word.position as anchor, word.dep as anchor_dep, word.head as anchor_head
    from query_table(found) as relation
    join words as word on word.sentence_id = relation.sentence_id and word.root_head is null
        and word.start_char < relation.end_char and word.end_char > relation.start_char
    qualify row_number() over (partition by relation_id order by depth, word.position) = 1
),

holders as (
    select
        anchors.*,
        anchor_dep in ('mark', 'aux', 'cc') or not bool_or(root = anchor and start_char >= closes) as is_marker,
        if(is_marker, coalesce(anchor_head, anchor), anchor) as holder
    from anchors join words using (sentence_id)
    group by relation_id, sentence_id, direction, opens, closes, anchor, anchor_dep, anchor_head
),

phrases as (
    select holders.*, min(start_char) as phrase_start, max(end_char) as phrase_end, any_value(root_head) as governor
    from holders join words on words.sentence_id = holders.sentence_id and root = holder
    group by all
),

sides as (
    select
        relation_id, sentence_id, direction,
        coalesce(
            word_bounds(word, not is_marker and root_head = anchor and start_char >= closes
                and root_dep in ('dobj', 'pobj', 'pcomp', 'ccomp', 'xcomp', 'agent', 'prep', 'attr', 'acomp', 'oprd')),
            word_bounds(word, root = holder and start_char >= closes)
        ) as following,
        -- Its subject, a subject that it shares, the governing phrase before or after it, or a clause before it.
        coalesce(
            word_bounds(word, not is_marker and root_head = anchor and end_char <= opens
                and root_dep in ('nsubj', 'nsubjpass', 'csubj') and root_tag not in ('WDT', 'WP')),
            word_bounds(word, not is_marker and anchor_dep in ('conj', 'xcomp', 'acomp', 'attr') and root_head = governor
                and root_dep in ('nsubj', 'nsubjpass')),
            word_bounds(word, root = governor and end_char <= phrase_start and dep not in ('aux', 'cc', 'neg')),
            word_bounds(word, root = governor and start_char >= phrase_end),
            word_bounds(word, root_head = holder and end_char <= opens and root_dep in ('ccomp', 'advcl'))
        ) as other
    from phrases join words as word using (sentence_id)
    group by all
),

placed as (
    select relation_id, direction = 'reason' as is_cause, sentence_id, following as bounds from sides
    union all
    select relation_id, direction <> 'reason', sentence_id, other from sides
    union all
    -- "It rained. As a result, we left."
    select relation_id, direction <> 'reason', previous.sentence_id,
        [previous.start_char, previous.start_char + length(rtrim(previous.text, '.!? '))::int]
    from sides
    join sentences as own using (sentence_id)
    join sentences as previous on previous.sentence_id = own.sentence_id - 1 and previous.document_id = own.document_id
    where other is null
)

select
    relation_id, 'parse' as model, if(is_cause, 'cause', 'effect') as role, bounds[1] as start_char, bounds[2] as end_char,
    text[bounds[1] - sentences.start_char + 1 : bounds[2] - sentences.start_char] as text
from placed
join sentences using (sentence_id)
where bounds[1] < bounds[2];
