-- Crowd campaigns and their settings.
create table campaigns (
    campaign varchar not null, -- The campaign's name.
    inbox_key varchar not null, -- The random part of the name of its inbox, which lies beside the store.
    kind varchar not null, -- spans to mark phrases, or connectives to judge connectives.
    corpus varchar not null, -- The corpus that receives the answers.
    sampled_from varchar, -- The corpus that a connective campaign drew its sentences from.
    tests_from varchar, -- Another corpus that supplies test questions.
    sample integer, -- How many connectives were asked for.
    seed integer, -- The seed of that sample.
    language varchar not null, -- The language of the page's own words.
    instructions varchar not null, -- What workers are told.
    workers integer not null, -- How many accepted answers each task needs.
    set_size integer not null, -- How many tasks a worker gets at once, the test question included.
    threshold double not null, -- The lowest score that passes.
    idle_minutes double not null, -- How long a set may lie untouched before its tasks return to the pool.
    passing_code varchar -- The one code for all passing sets; NULL if each set has its own.
);

-- What a campaign asks for each label.
create table campaign_labels (
    campaign varchar not null, -- The campaign's name.
    label varchar not null, -- The span label, or connective in a connective campaign.
    question varchar not null -- The question, in which {title} stands for the document's title.
);

-- What workers can be given: a document to read for one label, or a connective to judge.
create table campaign_tasks (
    campaign varchar not null, -- The campaign's name.
    task integer not null, -- The task's number in its campaign.
    role varchar not null, -- work if it needs answers; test or quiz if it only checks workers.
    label varchar not null, -- The span label, or connective.
    document_id bigint, -- The document that is shown; NULL if the task has its own sentence.
    sentence varchar, -- The sentence of a quiz or test question about a connective.
    start_char integer, -- Where the connective starts in the document or sentence.
    end_char integer, -- Where the connective ends, exclusive.
    answer varchar -- The right answer about that connective: none, reason, result, or causal for either.
);

-- Sets of tasks that workers have handed in, failed ones included.
create table campaign_sets (
    set_id varchar not null, -- The set's random id.
    campaign varchar not null, -- The campaign's name.
    worker varchar not null, -- The worker's id, from the link.
    session varchar not null, -- The service's assignment or session id, or one that the browser made up.
    label varchar not null, -- The label that the set asked for.
    is_quiz boolean not null, -- Whether it is the qualification quiz.
    score double, -- Character F1 on the test question, or the share of right choices; NULL without a test.
    passed boolean not null, -- Whether the score reached the threshold.
    code varchar, -- The completion code; NULL for a quiz that was passed.
    started_at timestamp not null, -- When it was handed out, in UTC.
    submitted_at timestamp not null -- When it was handed in, in UTC.
);

-- Every answer in those sets, as it was given.
create table campaign_answers (
    set_id varchar not null, -- The set's random id.
    position integer not null, -- The task's place in the set, from 0.
    task integer not null, -- The task's number in its campaign.
    is_test boolean not null, -- Whether the set was graded on this answer.
    counted boolean not null, -- Whether it also went to spans or judgments. A test question's surplus answers do not.
    marks integer[][] not null, -- The start and end of each span that was marked.
    choice varchar -- none, reason or result, for a connective.
);

-- Which of the service's assignments each set's code has paid for, so that it pays once across results files.
create table campaign_payments (
    set_id varchar not null, -- The set's random id.
    assignment varchar not null -- The assignment or submission id in the results file.
);

insert into table_references values
    ('campaigns', 'corpus', 'corpora', 'corpus', null),
    ('campaign_labels', 'campaign', 'campaigns', 'campaign', null),
    ('campaign_tasks', 'campaign', 'campaigns', 'campaign', null),
    -- Workers may be reading these documents now, so they are guarded like annotated ones.
    ('campaign_tasks', 'document_id', 'documents', 'document_id', 'true'),
    ('campaign_sets', 'campaign', 'campaigns', 'campaign', 'true'),
    ('campaign_answers', 'set_id', 'campaign_sets', 'set_id', null),
    ('campaign_payments', 'set_id', 'campaign_sets', 'set_id', null);
