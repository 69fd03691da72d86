-- Each crowd worker's judgments, and how often the others and the experts gave the same label.
-- @judgments How many accepted judgments they gave.
-- @crowd_accuracy The share of other workers' judgments of the same items that agree with theirs.
-- @expert_accuracy The share of experts' judgments of the same items that agree with theirs.
create or replace view judge_quality as
with answers as (
    select
        corpus, item, source, worker,
        count(*) filter (source = 'crowd') over same_item - 1 as others,
        count(*) filter (source = 'crowd') over same_label - 1 as agreeing_others,
        count(*) filter (source = 'expert') over same_item as experts,
        count(*) filter (source = 'expert') over same_label as agreeing_experts
    from judgments
    where accepted
    window same_item as (partition by corpus, item), same_label as (partition by corpus, item, label)
)
select
    corpus,
    worker,
    count(*) as judgments,
    sum(agreeing_others) / nullif(sum(others), 0) as crowd_accuracy,
    sum(agreeing_experts) / nullif(sum(experts), 0) as expert_accuracy
from answers
where source = 'crowd'
group by all;
