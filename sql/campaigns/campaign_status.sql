-- How far the named campaign has come, label by label. Agreement is among passing sets: the pooled
-- character F1 for spans, and the share of pairs of workers with the same choice for connectives.
-- @tasks How many documents or connectives need answers.
-- @complete How many of them have all their accepted answers.
-- @progress The share of the answers needed that have been accepted.
-- @workers How many workers have handed something in.
-- @sets How many sets they handed in, quizzes aside.
-- @pass_rate The share of those sets that passed.
-- @quiz_pass_rate The share of qualification quizzes that passed.
-- @agreement How well the workers of passing sets agree.
-- @seconds_per_task The median over sets of the time from opening to handing in, for each task.
create or replace macro campaign_status(campaign_name) as table
with accepted as (
    from campaign_work where campaign = campaign_name and passed
),
answered as (
    select task, count(*) as answers from accepted group by all
),
coverage as (
    select
        label,
        count(*) as tasks,
        count(*) filter (answers >= workers) as complete,
        sum(least(coalesce(answers, 0), workers)) / sum(workers) as progress
    from campaign_tasks
    join campaigns using (campaign)
    left join answered using (task)
    where campaign = campaign_name and role = 'work'
    group by all
),
set_sizes as (
    select set_id, count(*) as size from campaign_answers group by all
),
handed_in as (
    select
        label,
        count(distinct worker) as workers,
        count(*) filter (not is_quiz) as sets,
        avg(passed::integer) filter (not is_quiz) as pass_rate,
        avg(passed::integer) filter (is_quiz) as quiz_pass_rate,
        median(epoch(submitted_at - started_at) / size) filter (not is_quiz) as seconds_per_task
    from campaign_sets
    join set_sizes using (set_id)
    where campaign = campaign_name
    group by all
),
marked as (
    select
        campaign as corpus, document_id, 'crowd' as source, worker, label,
        mark[1] as start_char,
        mark[2] as end_char,
        null::struct(start_char integer, end_char integer)[] as fragments
    from (select *, unnest(list_append(marks, null)) as mark from accepted where choice is null)
),
choices as (
    select label, task, count(*) as alike, sum(count(*)) over (partition by task) as votes
    from accepted
    where choice is not null
    group by label, task, choice
),
agreed as (
    select label, sum(matched) / nullif(sum(units), 0) as agreement
    from span_scores('marked', 'marked')
    where measure = 'character'
    group by all
    union all
    select label, sum(alike * (alike - 1)) / nullif(sum(alike * (votes - 1)), 0)
    from choices
    group by all
)
select
    label, tasks, complete, progress,
    coalesce(workers, 0) as workers,
    coalesce(sets, 0) as sets,
    pass_rate, quiz_pass_rate, agreement, seconds_per_task
from coverage
left join handed_in using (label)
left join agreed using (label)
order by label;
