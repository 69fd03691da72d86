-- The inbox: a SQLite file beside the store that holds a campaign's live state.

-- Rebuilt from the store whenever the server starts.
create table if not exists tasks (
    task integer primary key,
    label text not null,
    role text not null,
    is_test integer not null,
    wanted integer not null,
    taken integer not null default 0, -- Counted answers in sets that hold their places.
    lot integer not null default (random()),
    answer text,
    expert_spans text -- JSON.
);
create index if not exists tasks_in_need on tasks (label, is_test, taken, lot) where taken < wanted;
create index if not exists test_questions on tasks (label) where is_test;

create table if not exists sets (
    set_id text primary key,
    token text not null unique, -- The browser's key to this set.
    worker text not null collate nocase,
    session text not null,
    label text not null,
    is_quiz integer not null,
    state text not null check (state in ('open', 'abandoned', 'submitted', 'passed', 'failed')),
    revision integer not null default 0,
    score real,
    code text,
    started_at real not null,
    touched_at real not null, -- The last activity, which in the end is the submission.
    drained integer not null default 0,
    answers text -- JSON: the draft, and then the submission.
);
create index if not exists sets_by_worker on sets (worker);
create index if not exists sets_by_label on sets (label);
create index if not exists sets_by_state on sets (state, drained);
create index if not exists sets_by_code on sets (code collate nocase);

create table if not exists slots (
    set_id text not null,
    position integer not null,
    task integer not null,
    is_test integer not null,
    counted integer not null,
    primary key (set_id, position)
) without rowid;

-- Every task that a worker has been shown, here or before this campaign.
create table if not exists seen (
    worker text not null collate nocase,
    task integer not null,
    primary key (worker, task)
) without rowid;

-- A set holds its tasks' places unless it was abandoned or failed.
create trigger if not exists hold_places after update of state on sets
when (old.state in ('abandoned', 'failed')) <> (new.state in ('abandoned', 'failed'))
begin
    update tasks set taken = taken + iif(new.state in ('abandoned', 'failed'), -1, 1)
    where task in (select task from slots where set_id = new.set_id and counted);
end;
