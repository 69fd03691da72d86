"""What the server does for a worker: open a set, keep a draft, and take a submission."""

import json
import time
from sqlite3 import Row
from typing import Any, NamedTuple

from altlexdb.campaigns.assignment import NoWork, claim_set, find_set, resume_set, set_tasks
from altlexdb.campaigns.codes import new_code
from altlexdb.campaigns.inbox import Inbox
from altlexdb.campaigns.messages import Start, Work
from altlexdb.campaigns.settings import Campaign
from altlexdb.campaigns.wording import label_key
from altlexdb.store.connection import Connection

Reply = dict[str, Any]


class Refusal(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class Task(NamedTuple):
    """All that a browser learns of a task. It has no id, role or answer."""

    question: str
    text: str
    language: str
    connective: list[int] | None


class Desk:
    """Each method runs inside a transaction on the inbox, and its reply is sent after the commit."""

    def __init__(self, inbox: Inbox, con: Connection, campaign: Campaign) -> None:
        self.inbox, self.campaign = inbox, campaign
        shown = con.execute(
            """
            select
                task,
                replace(question, '{title}', if(start_char is null, title, '')),
                text,
                language,
                if(start_char is not null, [start_char, end_char], null)
            from campaign_questions join campaign_labels using (campaign, label)
            where campaign = ?
            """,
            [campaign.campaign],
        ).fetchall()
        # A document that is read for several labels is held once.
        texts: dict[str, str] = {}
        self.tasks = {task: Task(asked, texts.setdefault(text, text), *rest) for task, asked, text, *rest in shown}
        self.labels = [label for (label,) in inbox.execute("select distinct label from tasks order by label")]

    def start(self, message: Start) -> Reply:
        labels = [label for label in self.labels if label_key(label) == label_key(message.label or label)]
        if not labels:
            raise Refusal(404, "the link names a label that this campaign does not have")
        try:
            return self.describe(claim_set(self.inbox, self.campaign, labels, message.worker, message.session))
        except NoWork as reason:
            return {"state": str(reason)}

    def save(self, message: Work) -> Reply:
        found = self._checked_set(message)
        if found["state"] == "abandoned":
            found = resume_set(self.inbox, found["set_id"])
        if found["state"] == "open" and found["revision"] <= message.revision:
            self.inbox.execute(
                "update sets set answers = ?, revision = ?, touched_at = ? where set_id = ?",
                [_encode(message), message.revision, time.time(), found["set_id"]],
            )
        return {"state": "saved"}

    def submit(self, message: Work) -> Reply:
        """Only a set's first submission is kept. A repeated one gets the same reply."""
        found = self._checked_set(message)
        if None in message.answers:
            raise Refusal(422, "every task needs an answer")
        if found["state"] in ("open", "abandoned"):
            # A code of its own says nothing of the grade, so it need not wait for one.
            code = None if found["is_quiz"] or self.campaign.passing_code else new_code(self.inbox)
            self.inbox.execute(
                "update sets set state = 'submitted', answers = ?, code = ?, touched_at = ? where set_id = ?",
                [_encode(message), code, time.time(), found["set_id"]],
            )
        return self.outcome(message.token)

    def outcome(self, token: str) -> Reply:
        return self.describe(self._set(token))

    def describe(self, found: Row) -> Reply:
        if found["state"] == "open":
            return {
                "state": "open",
                "token": found["token"],
                "quiz": bool(found["is_quiz"]),
                "tasks": [self.tasks[task]._asdict() for task in self._set_tasks(found)],
                "answers": json.loads(found["answers"] or "null"),
                "revision": found["revision"],
            }
        if found["code"] is not None:
            return {"state": "finished", "code": found["code"]}
        return {"state": "qualified"} if found["state"] == "passed" else {"state": "grading", "token": found["token"]}

    def _set(self, token: str) -> Row:
        found = find_set(self.inbox, token)
        if found is None:
            raise Refusal(404, "there is no such set")
        return found

    def _set_tasks(self, found: Row) -> list[int]:
        tasks = set_tasks(self.inbox, found["set_id"])
        if not all(task in self.tasks for task in tasks):
            raise Refusal(410, "a text of this set has been withdrawn")
        return tasks

    def _checked_set(self, message: Work) -> Row:
        found = self._set(message.token)
        tasks = self._set_tasks(found)
        if len(message.answers) != len(tasks):
            raise Refusal(422, f"this set has {len(tasks)} tasks")
        judging = self.campaign.kind == "connectives"
        for answer, task in zip(message.answers, tasks, strict=True):
            if answer is None:
                continue
            if (answer.choice is not None) != judging or (judging and answer.spans):
                raise Refusal(422, "the answer is for another kind of task")
            if not all(start < end <= len(self.tasks[task].text) for start, end in answer.spans):
                raise Refusal(422, "a span lies outside its text")
        return found


def _encode(message: Work) -> str:
    return json.dumps([a and {"spans": sorted(set(a.spans)), "choice": a.choice} for a in message.answers])
