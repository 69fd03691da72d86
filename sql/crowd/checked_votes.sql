-- On documents that both the crowd and experts did: how many spans and characters have each
-- number of votes.
-- @workers How many crowd workers did the document.
-- @measure exact counts spans, and character counts characters.
-- @marked_units The units with these votes, once for each expert.
-- @hits How many of those the expert marked too.
create or replace view checked_votes as
with tasks as (
    select
        corpus, document_id, label,
        count(*) filter (source = 'crowd') as workers,
        count(*) filter (source = 'expert') as experts
    from label_assignments
    group by all
    having workers > 0 and experts > 0
),
checked_work as not materialized (
    select * from accepted_spans semi join tasks using (corpus, document_id, label)
),
units as (
    select
        corpus, document_id, label, 'exact' as measure, 1 as size,
        count(*) filter (source = 'crowd') as votes,
        count(*) filter (source = 'expert') as expert_votes
    from (select distinct * exclude (local_id, confidence) from checked_work)
    group by corpus, document_id, label, start_char, end_char, fragments
    union all
    select corpus, document_id, label, 'character', end_char - start_char, votes, expert_votes
    from stretch_votes('checked_work')
)
select
    corpus, label, measure, workers, votes,
    sum(size * experts)::bigint as marked_units,
    sum(size * expert_votes)::bigint as hits
from units
join tasks using (corpus, document_id, label)
group by all;
