-- Rows for constituents, derived from the dependencies in a named table shaped like syntax. Each word
-- projects a node for every layer of phrase_attachments that it uses, numbered 10 * position + layer.
create or replace macro derived_constituents(token_table) as table
with recursive attached as (
    from phrase_attachments(token_table)
),

-- The depth limit ends a cycle in a faulty parse.
descendants as (
    select sentence_id, position as ancestor, head, position, 0 as depth from attached
    union all
    select descendants.sentence_id, attached.position, attached.head, descendants.position, depth + 1
    from descendants
    join attached on attached.sentence_id = descendants.sentence_id and attached.position = descendants.head
    where depth < 60
),

extents as (
    select sentence_id, ancestor as position, min(position) as start_position, max(position) + 1 as end_position
    from descendants
    group by sentence_id, ancestor
),

-- A phrase always has its core, and a verb that is no conjunct always has its clause.
parts as (
    select sentence_id, head as position, layer, start_position, end_position
    from attached
    join extents using (sentence_id, position)
    where head is not null
    union all
    select sentence_id, position, unnest(if(category = 'VP' and dep <> 'conj', [1, 4], [1])), position, position + 1
    from attached
    where category is not null
),

tops as (
    select sentence_id, position, max(layer) as top from parts group by all
),

layers as (
    select
        sentence_id,
        position,
        coalesce(layer, top) as layer,
        min(start_position) as start_position,
        max(end_position) as end_position
    from parts
    join tops using (sentence_id, position)
    group by all
),

words as (
    select attached.*, 10 * head + coalesce(layer, top) as outer_node
    from attached
    left join tops on tops.sentence_id = attached.sentence_id and tops.position = attached.head
)

select
    sentence_id,
    10 * position + layers.layer as node,
    coalesce(10 * position + lead(layers.layer) over outwards, outer_node) as parent,
    case
        when layers.layer = 6 then 'SBAR'
        when layers.layer >= 4 and (has_subject or dep <> 'conj') then 'S'
        else category
    end as label,
    min(start_position) over outwards as start_position,
    max(end_position) over outwards as end_position,
    false as is_word,
    true as is_derived
from layers
join words using (sentence_id, position)
window outwards as (partition by sentence_id, position order by layers.layer)
union all
select sentence_id, 10 * position, if(category is null, outer_node, 10 * position + 1), tag, position, position + 1, true, true
from words;
