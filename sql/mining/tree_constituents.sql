-- Rows for constituents, read from the Penn Treebank brackets in a named table shaped like trees.
create or replace macro tree_constituents(tree_table) as table
with split as (
    -- A piece is a whole word such as (NN rain), an opening such as (NP, or a closing bracket.
    select sentence_id, regexp_extract_all(tree, '\(\s*[^\s()]+\s+[^()]*[^\s()]\s*\)|\(\s*[^\s()]*|\)') as pieces
    from query_table(tree_table)
),

pieces as (
    select
        sentence_id,
        generate_subscripts(pieces, 1)::integer as node,
        unnest(pieces) as piece,
    from split
),

counted as (
    select
        *,
        piece[1] = '(' as opens,
        piece[-1] = ')' as closes,
        -- An opening and its closing bracket get the same depth.
        sum(opens::integer - closes::integer) over so_far + closes::integer as depth,
        count(*) filter (opens and closes) over so_far as words_read
    from pieces
    window so_far as (partition by sentence_id order by node)
),

nodes as (
    select
        *,
        words_read - closes::integer as start_position,
        if(closes, words_read, lead(words_read) over (partition by sentence_id, depth order by node)) as end_position,
        regexp_extract(piece, '^\(\s*([^\s()]*)', 1) as label
    from counted
    qualify opens
)

select
    child.sentence_id,
    child.node,
    parent.node as parent,
    if(child.closes, child.label, regexp_replace(child.label, '(.)[-=].*', '\1')) as label,
    child.start_position,
    child.end_position,
    child.closes as is_word,
    false as is_derived
from nodes as child
asof left join nodes as parent
    on parent.sentence_id = child.sentence_id and parent.depth = child.depth - 1 and parent.node < child.node;
