-- Rules 3 and 4 for each word, from a named table shaped like constituents. An event is a node whose
-- label starts with N, V or S, a modal verb or an adjective phrase, and any sibling counts. On the left these
-- are the siblings of the nodes that start at the word, and on the right those of the nodes that are the word alone.
create or replace macro word_siblings(constituent_table) as table
with events as (
    select sentence_id, parent, min(end_position) as first_end, max(start_position) as last_start
    from query_table(constituent_table)
    where label[1] in ('N', 'V', 'S') or label in ('MD', 'ADJP')
    group by sentence_id, parent
),

flanked as (
    select
        nodes.*,
        coalesce(first_end <= start_position, false) as has_left,
        coalesce(last_start >= end_position, false) as has_right
    from query_table(constituent_table) as nodes
    left join events using (sentence_id, parent)
),

-- In "is famous for its gardens", "for" follows the event that its adjective phrase follows.
nodes as (
    select flanked.* replace (flanked.has_left or predicates.node is not null as has_left)
    from flanked
    left join (from flanked where label = 'ADJP' and has_left) as predicates
        on predicates.sentence_id = flanked.sentence_id and predicates.node = flanked.parent
),

-- "As a result" ends in a noun with no sibling, but is a constituent with siblings of its own.
edges as (
    select
        sentence_id,
        start_position as position,
        has_left,
        has_right and end_position = start_position + 1 as has_right,
        null as adverbial_length
    from nodes
    where is_word or has_left or has_right
    union all
    select sentence_id, end_position - 1, false, false, end_position - start_position
    from nodes
    where has_right and label in ('PP', 'ADVP')
)

select
    sentence_id,
    position,
    bool_or(has_left) as follows_event,
    bool_or(has_right) as precedes_event,
    min(adverbial_length) as adverbial_length
from edges
group by sentence_id, position;
