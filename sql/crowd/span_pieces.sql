-- The distinct spans of the named table, cut into their fragments. `reach` is how far the same
-- worker's earlier pieces extend, so that a character or an overlap can be counted once
-- without merging spans. Rows without offsets pass through.
create or replace macro span_pieces(work) as table
with keyed as not materialized (
    select
        corpus, document_id, label, source, worker, start_char, end_char, fragments,
        hash(document_id, label) as task,
        hash(document_id, label, source, worker) as reading
    from query_table(work)
),
pieces as (
    select
        * exclude (fragments),
        hash(start_char, end_char) as shape,
        false as is_split,
        start_char is not null as is_first
    from keyed
    where fragments is null
    union all
    select
        keyed.* exclude (fragments)
            replace (piece.start_char as start_char, piece.end_char as end_char),
        hash(list_sort(fragments)),
        true,
        piece = list_min(fragments)
    from keyed, unnest(fragments) as split (piece)
    where fragments is not null
)
select *, coalesce(max(end_char) over earlier, 0) as reach
from pieces
window earlier as (
    partition by corpus, reading
    order by start_char, shape
    rows between unbounded preceding and 1 preceding
)
qualify lag(hash(shape, start_char)) over earlier is distinct from hash(shape, start_char);
