-- Approves or rejects each row of the table named `results` (line, worker, assignment, code).
-- A set pays for one assignment of its own worker. A worker's sets can share the fixed passing code,
-- so their rows and their unpaid sets are paired off in order. Letter case and spaces are ignored.
create or replace macro code_verdicts(campaign_name, results) as table
with issued as (
    select * replace (upper(code) as code), upper(worker) as owner, assignment as paid_for
    from campaign_sets
    left join campaign_payments using (set_id)
    where campaign = campaign_name and code is not null
),
entered as (
    select *, upper(regexp_replace(code, '[\s\p{Z}]', '', 'g')) as typed, upper(worker) as claimant
    from query_table(results)
),
paid_before as (
    select min(line) as line, set_id
    from entered
    join issued on issued.code = typed and paid_for = entered.assignment
    group by set_id
),
queued_rows as (
    select *, row_number() over (partition by typed, claimant order by line) as turn
    from entered
    anti join paid_before using (line)
),
queued_sets as (
    select *, row_number() over (partition by code, owner order by submitted_at, set_id) as turn
    from issued
    where paid_for is null
),
paired as (
    from paid_before
    union all
    select line, set_id
    from queued_rows
    join queued_sets on queued_sets.code = typed and queued_sets.turn = queued_rows.turn
    where claimant is null or claimant = owner
),
judged as (
    select
        entered.*, set_id, score, coalesce(passed, false) as approved,
        case
            when passed and score is null then 'finished a set that had no test question'
            when passed then 'passed the test question'
            when is_quiz then 'did not pass the qualification quiz'
            when not passed then 'did not pass the test question'
            when typed = '' then 'no code was entered'
            when typed not in (select code from issued) then 'the code was never issued'
            when claimant is null or (typed, claimant) in (select (code, owner) from issued)
                then 'the code was already used'
            else 'the code was issued to another worker'
        end as cause,
        set_id is null and claimant in (select owner from queued_sets anti join paired using (set_id) where passed)
            as is_owed
    from entered
    left join paired using (line)
    left join (select set_id, score, passed, is_quiz from issued) using (set_id)
)
select
    line, worker, assignment, code,
    if(approved, 'approve', 'reject') as decision,
    cause || if(is_owed, ', but this worker has a passing set that no row claims', '') as reason,
    score, set_id
from judged
order by line;
