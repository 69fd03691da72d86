"""Hand out sets of tasks fairly. Everything here runs inside a transaction on the inbox."""

import secrets
import time
from sqlite3 import Row
from typing import NamedTuple

from altlexdb.campaigns.inbox import Inbox
from altlexdb.campaigns.settings import Campaign

# Workers on Mechanical Turk accept a few assignments ahead. More would let one person empty the pool.
MAX_OPEN_SETS = 3

_UNSEEN = "not exists (select 1 from seen where worker = :worker and seen.task = tasks.task)"
_TEST = f"""
select task, taken < wanted from tasks indexed by test_questions
where label = :label and is_test and {_UNSEEN}
order by taken >= wanted, iif(taken < wanted, taken, 0), random() limit 1
"""
# Tasks with an expert's answer come last, because a worker needs an unseen one for each further set.
_WORK = f"""
select task from tasks indexed by tasks_in_need
where label = :label and taken < wanted and task is not :test and {_UNSEEN}
order by is_test, taken, lot limit :count
"""


class Slot(NamedTuple):
    task: int
    is_test: bool
    counted: bool


class NoWork(Exception):
    """Why a worker gets no set: `done`, or `busy` if they have one open elsewhere."""


def find_set(inbox: Inbox, token: str) -> Row | None:
    return inbox.execute("select * from sets where token = ?", [token]).fetchone()


def set_tasks(inbox: Inbox, set_id: str) -> list[int]:
    return [task for (task,) in inbox.execute("select task from slots where set_id = ? order by position", [set_id])]


def claim_set(inbox: Inbox, campaign: Campaign, labels: list[str], worker: str, session: str) -> Row:
    """The set of this worker's session, which is a new one the first time. `labels` are those on offer."""
    inbox.execute(
        "update sets set state = 'abandoned' where state = 'open' and touched_at < ?",
        [time.time() - 60 * campaign.idle_minutes],
    )
    history = inbox.execute("select * from sets where worker = ? order by started_at", [worker]).fetchall()
    quiz = next((s for s in history if s["is_quiz"]), None)
    if current := next((s for s in history if s["session"] == session and not s["is_quiz"]), None):
        return resume_set(inbox, current["set_id"])
    if quiz and quiz["state"] != "passed":
        return _resume_quiz(inbox, quiz, session)
    open_sets = sum(s["state"] == "open" for s in history)
    if open_sets >= MAX_OPEN_SETS:
        raise NoWork("busy")
    if history:
        # A worker keeps their first label, and so never learns of the others.
        worker, labels = history[0]["worker"], [label for label in labels if label == history[0]["label"]]
    for label in _least_served_first(inbox, labels):
        if slots := _choose_tasks(inbox, campaign.set_size, label, worker):
            is_quiz = campaign.kind == "connectives" and quiz is None
            return _open_set(inbox, worker, session, label, is_quiz, _quiz(inbox) if is_quiz else slots)
    raise NoWork("busy" if open_sets else "done")


def resume_set(inbox: Inbox, set_id: str) -> Row:
    """Renew an unfinished set's time. An abandoned one takes its places back."""
    inbox.execute(
        "update sets set state = 'open', touched_at = ? where set_id = ? and state in ('open', 'abandoned')",
        [time.time(), set_id],
    )
    return inbox.execute("select * from sets where set_id = ?", [set_id]).fetchone()


def _resume_quiz(inbox: Inbox, quiz: Row, session: str) -> Row:
    """A worker has one quiz. Once abandoned, it reopens in another browser with a new token and no draft."""
    if quiz["session"] != session:
        if quiz["state"] != "abandoned":
            raise NoWork("busy" if quiz["state"] == "open" else "done")
        inbox.execute(
            "update sets set session = ?, token = ?, answers = null where set_id = ?",
            [session, secrets.token_urlsafe(24), quiz["set_id"]],
        )
    return resume_set(inbox, quiz["set_id"])


def _least_served_first(inbox: Inbox, labels: list[str]) -> list[str]:
    query = "select count(*) from sets where label = ?"
    return sorted(labels, key=lambda label: inbox.execute(query, [label]).fetchone()[0])


def _choose_tasks(inbox: Inbox, size: int, label: str, worker: str) -> list[Slot]:
    """A test question and the unseen tasks that have the fewest answers. Empty if that would add nothing."""
    asked = {"label": label, "worker": worker}
    test = inbox.execute(_TEST, asked).fetchone()
    if test is None and inbox.execute("select 1 from tasks where label = :label and is_test", asked).fetchone():
        return []
    slots = [Slot(test[0], True, bool(test[1]))] if test else []
    work = inbox.execute(_WORK, asked | {"test": test and test[0], "count": size - len(slots)})
    slots += [Slot(task, False, True) for (task,) in work]
    return slots if any(slot.counted for slot in slots) else []


def _quiz(inbox: Inbox) -> list[Slot]:
    return [Slot(task, True, False) for (task,) in inbox.execute("select task from tasks where role = 'quiz'")]


def _open_set(inbox: Inbox, worker: str, session: str, label: str, is_quiz: bool, slots: list[Slot]) -> Row:
    secrets.SystemRandom().shuffle(slots)
    set_id, now = secrets.token_hex(8), time.time()
    inbox.executemany(
        "insert into slots values (?, ?, ?, ?, ?)", [(set_id, position, *slot) for position, slot in enumerate(slots)]
    )
    inbox.execute("insert or ignore into seen select ?, task from slots where set_id = ?", [worker, set_id])
    inbox.execute(
        "update tasks set taken = taken + 1 where task in (select task from slots where set_id = ? and counted)",
        [set_id],
    )
    return inbox.execute(
        """
        insert into sets (set_id, token, worker, session, label, is_quiz, state, started_at, touched_at)
        values (?, ?, ?, ?, ?, ?, 'open', ?, ?) returning *
        """,
        [set_id, secrets.token_urlsafe(24), worker, session, label, is_quiz, now, now],
    ).fetchall()[0]
