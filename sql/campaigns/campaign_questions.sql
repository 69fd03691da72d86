-- Each task of a campaign with what its worker sees, and the answer that it is graded against.
-- A span task can be a test question only if an expert marked something, since marking nothing
-- must not be a way to pass.
-- @title The title that the question names.
-- @text The text that is shown.
-- @expert_spans The experts' work on the task; NULL if they marked nothing.
-- @is_test Whether it can be a set's hidden test question.
create or replace view campaign_questions as
with expert_work as (
    select
        document_id,
        label,
        list(
            {worker: worker, start_char: start_char, end_char: end_char, fragments: fragments}
            order by worker, start_char, end_char, fragments
        ) as expert_spans
    from span_work
    where source = 'expert' and document_id in (select document_id from campaign_tasks)
    group by all
    having count(start_char) > 0
)
select
    campaign,
    task,
    role,
    label,
    document_id,
    coalesce(documents.title, documents.name, '') as title,
    coalesce(documents.text, sentence) as text,
    coalesce(documents.language, 'en') as language,
    start_char,
    end_char,
    answer,
    expert_spans,
    role <> 'quiz' and (expert_spans is not null or answer is not null) as is_test
from campaign_tasks
left join documents using (document_id)
left join expert_work using (document_id, label);
