-- The paths of up to `max_depth` edges that start at a node. No path visits a node twice.
-- @path The nodes, in order.
-- @depth How many edges the path has.
-- @signs The polarity of each edge.
-- @polarity promotes if an even number of its edges suppress, otherwise suppresses.
-- @support The support of its weakest edge.
create or replace macro causal_chains(phrase, max_depth := 3) as table
with recursive edges as materialized (select cause, effect, polarity from causal_statements),

chains (path, effect, depth, suppresses, support, signs) as (
    select [concept(phrase)], concept(phrase), 0, false, null::bigint, []::varchar[]

    union all

    select
        list_append(path, edges.effect),
        edges.effect,
        depth + 1,
        suppresses <> (polarity = 'suppresses'),
        least(chains.support, count(*)),
        list_append(signs, polarity)
    from chains
    join edges on edges.cause = chains.effect
    where depth < max_depth and not list_contains(path, edges.effect)
    group by path, edges.effect, depth, suppresses, polarity, chains.support, signs
)

select path[1] as cause, effect, if(suppresses, 'suppresses', 'promotes') as polarity, support, depth, path, signs
from chains
where depth > 0
order by depth, support desc, path;
