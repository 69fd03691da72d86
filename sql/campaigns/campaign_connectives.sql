-- The majority's verdict on each connective of a campaign, from passing sets. Reason and result
-- both count as causal. A tie on that leaves the connective out, and a tie between the two leaves
-- its direction unknown.
-- @is_causal Whether most workers found it causal.
-- @direction reason or result, whichever more workers chose.
-- @votes How many workers judged it.
create or replace view campaign_connectives as
with tallied as (
    select
        campaign,
        task,
        count(*) as votes,
        count(*) filter (choice = 'reason') as reasons,
        count(*) filter (choice = 'result') as results
    from campaign_work
    where passed and choice is not null
    group by all
)
select
    campaign,
    document_id,
    start_char,
    end_char,
    2 * (reasons + results) > votes as is_causal,
    case
        when is_causal and reasons > results then 'reason'
        when is_causal and results > reasons then 'result'
    end as direction,
    votes
from tallied
join campaign_tasks using (campaign, task)
where 2 * (reasons + results) <> votes;
