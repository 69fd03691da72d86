-- Each answer that counts towards a task, with its worker and whether their set passed.
create or replace view campaign_work as
select
    campaign,
    set_id,
    task,
    document_id,
    campaign_sets.label,
    worker,
    passed,
    marks,
    choice
from campaign_answers
join campaign_sets using (set_id)
join campaign_tasks using (campaign, task)
where counted;
