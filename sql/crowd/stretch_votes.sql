-- Cuts the marked text of a table like span_work wherever a span begins or ends, and counts the
-- workers and the experts who marked each stretch.
-- @votes How many crowd workers marked these characters.
-- @expert_votes How many experts did.
create or replace macro stretch_votes(work) as table
with edges as (
    select
        corpus, document_id, label, source,
        unnest([greatest(start_char, reach), end_char]) as start_char,
        unnest([1, -1]) as step
    from span_pieces(work)
    where end_char > reach
),
changes as (
    select
        corpus, document_id, label, start_char,
        sum(if(source = 'crowd', step, 0))::integer as crowd_step,
        sum(if(source = 'expert', step, 0))::integer as expert_step
    from edges
    group by all
    having crowd_step <> 0 or expert_step <> 0
)
select
    corpus, document_id, label, start_char,
    lead(start_char) over so_far as end_char,
    (sum(crowd_step) over so_far)::integer as votes,
    (sum(expert_step) over so_far)::integer as expert_votes
from changes
window so_far as (partition by corpus, document_id, label order by start_char rows unbounded preceding)
qualify votes + expert_votes > 0;
