"""The inbox: a SQLite file that takes workers' requests, so that they never wait for the store's lock."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from altlexdb.campaigns.settings import Campaign
from altlexdb.errors import AltlexError
from altlexdb.store.connection import Connection

Inbox = sqlite3.Connection

_TASKS = """
select task, label, role, is_test, if(role = 'work', $2, 0), answer, expert_spans::json
from campaign_questions where campaign = $1
"""
_STORED_SETS = """
select
    set_id, worker, session, label, is_quiz, if(passed, 'passed', 'failed'), score, code,
    epoch(started_at), epoch(submitted_at),
    list({spans: marks, choice: choice} order by position)::json
from campaign_sets join campaign_answers using (set_id)
where campaign = ?
group by all
"""
_STORED_SLOTS = """
select set_id, position, task, is_test, counted
from campaign_answers semi join (from campaign_sets where campaign = ?) using (set_id)
"""
_EARLIER_WORK = """
select worker, task
from campaign_tasks as tasks
join assignments on assignments.document_id = tasks.document_id
    and coalesce(assignments.label, tasks.label) = tasks.label
where campaign = ? and source in ('crowd', 'expert')
"""
_RECOUNT = """
update tasks set taken = held.answers
from (
    select task, count(*) as answers from slots join sets using (set_id)
    where counted and state not in ('abandoned', 'failed') group by task
) as held
where held.task = tasks.task
"""


@contextmanager
def opened(path: Path, *, create: bool = False) -> Iterator[Inbox]:
    try:
        if create:
            # It holds answers and codes, so it is the owner's alone.
            path.touch(mode=0o600)
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=rw", uri=True, timeout=30, isolation_level=None)) as inbox:
            inbox.row_factory = sqlite3.Row
            inbox.execute("pragma journal_mode = wal").fetchall()
            inbox.executescript(Path(__file__).with_name("inbox.sql").read_text("utf-8"))
            yield inbox
    except sqlite3.Error as error:
        raise AltlexError(f"{path}: the campaign's inbox cannot be used: {error}") from error


@contextmanager
def transaction(inbox: Inbox, *, flush: bool = True) -> Iterator[None]:
    """A commit always outlives the process. With `flush` it waits for the disk, and outlives a power cut too."""
    inbox.execute(f"pragma synchronous = {'full' if flush else 'normal'}")
    inbox.execute("begin immediate")
    with inbox:
        yield


def load_inbox(inbox: Inbox, con: Connection, campaign: Campaign) -> None:
    """Bring the inbox up to date with the store. Either file may be older than the other, or new."""
    name = [campaign.campaign]
    with transaction(inbox):
        inbox.execute("delete from tasks")
        inbox.executemany(
            "insert into tasks (task, label, role, is_test, wanted, answer, expert_spans) values (?, ?, ?, ?, ?, ?, ?)",
            con.execute(_TASKS, [*name, campaign.workers]).fetchall(),
        )
        inbox.execute("update sets set drained = 0")
        inbox.executemany(
            """
            insert into sets (
                set_id, worker, session, label, is_quiz, state, score, code, started_at, touched_at, answers,
                token, drained
            )
            values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, hex(randomblob(24)), 1)
            on conflict (set_id) do update set
                drained = 1, state = excluded.state, score = excluded.score, code = excluded.code
            """,
            con.execute(_STORED_SETS, name).fetchall(),
        )
        inbox.executemany(
            "insert or ignore into slots values (?, ?, ?, ?, ?)", con.execute(_STORED_SLOTS, name).fetchall()
        )
        inbox.executemany("insert or ignore into seen values (?, ?)", con.execute(_EARLIER_WORK, name).fetchall())
        inbox.execute("insert or ignore into seen select worker, task from slots join sets using (set_id)")
        inbox.execute(_RECOUNT)


def count_sets(path: Path, active_since: float | None = None) -> dict[str, int]:
    """How many sets each label has; with a time, only those that are open and were touched after it."""
    if not path.exists():
        return {}
    with opened(path) as inbox:
        query = """
            select label, count(*) from sets
            where :since is null or (state = 'open' and touched_at >= :since) group by label
        """
        return dict(inbox.execute(query, {"since": active_since}).fetchall())


def remove_inbox(path: Path) -> None:
    for suffix in ("", "-wal", "-shm"):
        path.with_name(path.name + suffix).unlink(missing_ok=True)
