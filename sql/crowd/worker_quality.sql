-- Each crowd worker's volume, and their agreement with the other workers and with the experts.
-- Scores cover accepted work, and are NULL where there is nobody to compare with.
-- @assignments How many assignments they did.
-- @failed How many of those failed their quality check.
-- @spans How many accepted spans they marked.
-- @crowd_f1 Character F1 against the other workers of the same assignments.
-- @expert_f1 Character F1 against the experts.
create or replace view worker_quality as
with checked_work as not materialized (
    select * from crowd_work where document_id in (select document_id from assignments where source = 'expert')
),
facts as (
    select corpus, worker, count(*) as assignments, count(*) filter (not accepted) as failed
    from assignments
    join documents using (document_id)
    where source = 'crowd'
    group by all
    union all by name
    select corpus, worker, count(*) as spans
    from crowd_spans
    group by all
    union all by name
    select corpus, worker, sum(matched) / nullif(sum(units), 0) as crowd_f1
    from crowd_scores
    where measure = 'character'
    group by all
    union all by name
    select corpus, worker, sum(matched) / nullif(sum(units), 0) as expert_f1
    from span_scores('checked_work', 'expert_work')
    where measure = 'character'
    group by all
    union all by name
    select * from judge_quality
)
select
    corpus,
    worker,
    coalesce(max(assignments), 0) as assignments,
    coalesce(max(failed), 0) as failed,
    coalesce(max(spans), 0) as spans,
    max(crowd_f1) as crowd_f1,
    max(expert_f1) as expert_f1,
    coalesce(max(judgments), 0) as judgments,
    max(crowd_accuracy) as crowd_accuracy,
    max(expert_accuracy) as expert_accuracy
from facts
group by all;
