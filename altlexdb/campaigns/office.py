"""The server's work behind its routes: commit requests together, grade, and drain into the store."""

import asyncio
import sqlite3
from collections.abc import Callable
from typing import Any, TypeVar

from altlexdb.campaigns.desk import Desk, Refusal, Reply
from altlexdb.campaigns.drain import (
    CampaignGone,
    mark_drained,
    require_same_campaign,
    store_answers,
    waiting_answers,
)
from altlexdb.campaigns.grading import record_grades, score_sets, ungraded_tests
from altlexdb.campaigns.inbox import transaction
from altlexdb.errors import AltlexError
from altlexdb.progress import log
from altlexdb.store.connection import Database, database_path, reading

T = TypeVar("T")

# The store is left to the researcher for this long between two drains.
DRAIN_PAUSE = 1.0


class Office:
    def __init__(self, desk: Desk, db: Database) -> None:
        self.desk, self.inbox, self.campaign, self.db = desk, desk.inbox, desk.campaign, db
        self._jobs: list[tuple[Callable[[], Any], asyncio.Future[Any]]] = []
        self._must_flush = False
        self._grading = asyncio.Lock()
        self._checked_at = 0

    def commit(self, job: Callable[[], T], *, flush: bool = True) -> "asyncio.Future[T]":
        """The job's result, once it is committed. Jobs that arrive together share one transaction."""
        loop = asyncio.get_running_loop()
        if not self._jobs:
            loop.call_soon(self._run_jobs)
        self._must_flush |= flush
        self._jobs.append((job, future := loop.create_future()))
        return future

    def _run_jobs(self) -> None:
        jobs, flush = self._jobs, self._must_flush
        self._jobs, self._must_flush = [], False
        try:
            with transaction(self.inbox, flush=flush):
                outcomes = [self._attempt(job) for job, _ in jobs]
        except sqlite3.Error as error:
            log.error("The inbox cannot be written: %s", error)
            outcomes = [Refusal(503, "the server cannot save work just now") for _ in jobs]
        for (_, future), outcome in zip(jobs, outcomes, strict=True):
            if not future.cancelled():
                (future.set_exception if isinstance(outcome, Exception) else future.set_result)(outcome)

    def _attempt(self, job: Callable[[], Any]) -> Any:
        """Run one job, so that its failure undoes nothing of the others."""
        self.inbox.execute("savepoint job")
        try:
            outcome = job()
        except sqlite3.OperationalError:
            raise
        except Exception as error:
            self.inbox.execute("rollback to job")
            outcome = error
        self.inbox.execute("release job")
        return outcome

    async def answer(self, job: Callable[[], Reply], *, flush: bool) -> Reply:
        """Commit a worker's request, and grade at once if the reply depends on the grade."""
        reply = await self.commit(job, flush=flush)
        if reply["state"] == "grading":
            await self.grade(reply["token"])
            return self.desk.outcome(reply["token"])
        return reply

    async def grade(self, token: str | None = None) -> None:
        """Grade every submitted set, unless the round before has seen to the one that is waiting."""
        async with self._grading:
            if token and self.desk.outcome(token)["state"] != "grading":
                return
            if tests := ungraded_tests(self.inbox):
                scores = await asyncio.to_thread(score_sets, tests)
                await self.commit(lambda: record_grades(self.inbox, self.campaign, scores))

    async def drain(self) -> None:
        await self.grade()
        if answers := waiting_answers(self.inbox):
            await asyncio.to_thread(store_answers, answers, self.campaign, self.db)
            await self.commit(lambda: mark_drained(self.inbox, answers), flush=False)
        else:
            await asyncio.to_thread(self._check_campaign)

    def _check_campaign(self) -> None:
        """Notice a dropped campaign before a worker spends time on it. An unchanged store is not opened."""
        if not self.campaign.inbox_path(self.db).exists():
            raise CampaignGone(f"the campaign {self.campaign.campaign!r} was dropped or defined anew")
        changed_at = database_path(self.db).stat().st_mtime_ns
        if changed_at != self._checked_at:
            with reading(self.db) as con:
                require_same_campaign(con, self.campaign)
            self._checked_at = changed_at

    async def keep_draining(self) -> None:
        """Drain until cancelled. While the store is locked or failing, work waits in the inbox."""
        complaint = ""
        while True:
            try:
                await self.drain()
                complaint = ""
            except CampaignGone:
                raise
            except (AltlexError, Refusal, OSError) as error:
                if str(error) != complaint:
                    log.warning("New work is safe in the inbox, and will reach the store later: %s", error)
                complaint = str(error)
            await asyncio.sleep(DRAIN_PAUSE)
