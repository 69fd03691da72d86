"""200 simultaneous workers on a campaign server on loopback, while `sql` is queried; then the same with kill -9."""

import asyncio
import random
import re
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from typing import Any

import aiohttp
import numpy as np
import polars as pl

import altlexdb
from benchmarks.harness import Bench

WORKERS = 200
SECONDS = 12
# People take several seconds over a mark, so this is already far more than 200 of them would send.
PAUSE = 0.5


@dataclass
class Load:
    address: str
    pause: float
    until: float
    latencies: dict[str, list[float]] = field(default_factory=dict)
    errors: int = 0
    # The worker, the code and the moment of each acknowledged submission.
    codes: list[tuple[str, str, float]] = field(default_factory=list)
    sql_seconds: list[float] = field(default_factory=list)
    sql_errors: int = 0
    lag: float = 0

    async def call(self, browser: aiohttp.ClientSession, name: str, **message: Any) -> dict[str, Any]:
        start = time.perf_counter()
        async with browser.post(f"{self.address}api/{name}", json=message, raise_for_status=True) as response:
            reply = await response.json()
        self.latencies.setdefault(name, []).append(time.perf_counter() - start)
        return reply

    async def work(self, seat: str) -> None:
        """One worker after another opens a set, saves a draft after each task, and submits."""
        chance = random.Random(seat)
        async with aiohttp.ClientSession() as browser:
            await asyncio.sleep(chance.uniform(0, 2 * self.pause))
            try:
                for turn in count():
                    worker = f"{seat}-{turn}"
                    opened = await self.call(browser, "start", worker=worker, session="s")
                    answers: list[Any] = [None] * len(opened["tasks"])
                    for position, task in enumerate(opened["tasks"]):
                        await asyncio.sleep(chance.uniform(0, 2 * self.pause))
                        if time.monotonic() > self.until:
                            return
                        starts = chance.sample(range(len(task["text"]) // 2), 3)
                        answers[position] = {"spans": [[start, start + len(task["text"]) // 8] for start in starts]}
                        await self.call(browser, "save", token=opened["token"], answers=answers, revision=position)
                    reply = await self.call(browser, "submit", token=opened["token"], answers=answers)
                    self.codes.append((worker, reply["code"], time.monotonic()))
            except (aiohttp.ClientError, KeyError):
                self.errors += 1

    async def query(self, bench: Bench, name: str) -> None:
        """The researcher runs `altlexdb sql` again and again."""
        while (start := time.monotonic()) < self.until:
            query = f"select count(*) from campaign_sets where campaign = '{name}'"
            process = await asyncio.create_subprocess_exec(
                *_command(bench, "sql", query, "--format", "csv"), stdout=subprocess.PIPE
            )
            out, _ = await process.communicate()
            self.sql_seconds.append(time.monotonic() - start)
            self.sql_errors += process.returncode != 0
            if process.returncode == 0 and (unseen := self.codes[int(out.split()[1]) :]):
                self.lag = max(self.lag, start - unseen[0][2])
            await asyncio.sleep(0.3)


def _command(bench: Bench, *arguments: str) -> list[str]:
    return [sys.executable, "-m", "altlexdb", *arguments, "--db", str(bench.db)]


@contextmanager
def _server(bench: Bench, name: str) -> Iterator[tuple[subprocess.Popen[str], str]]:
    command = _command(bench, "crowd", "serve", name, "--port", "0")
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr
            yield server, re.findall(r"http://127\.0\.0\.1:\d+/", server.stderr.readline())[0]
        finally:
            server.terminate()


def _load(bench: Bench, name: str, pause: float, *, kill: bool = False, passing_code: str | None = None) -> Load:
    altlexdb.create_campaign(name, "pico", workers=100, passing_code=passing_code, db=bench.db)

    async def drive(load: Load, server: subprocess.Popen[str]) -> None:
        if kill:
            asyncio.get_running_loop().call_later(SECONDS * 0.6, server.kill)
        await asyncio.gather(load.query(bench, name), *(load.work(f"{name}{seat}") for seat in range(WORKERS)))

    with _server(bench, name) as (server, address):
        load = Load(address, pause, time.monotonic() + SECONDS)
        asyncio.run(drive(load, server))
    return load


def _report(bench: Bench, title: str, load: Load) -> None:
    latencies = np.concatenate(list(load.latencies.values())) * 1000
    bench.record(f"{title}: requests", len(latencies) / SECONDS, "a second")
    bench.record(f"{title}: errors, of workers and of sql", load.errors + load.sql_errors)
    bench.record(f"{title}: 95th percentile", np.percentile(latencies, 95), "ms")
    for name in ("start", "submit"):
        bench.record(f"{title}: 95th percentile of {name}", np.percentile(load.latencies[name], 95) * 1000, "ms")
    bench.record(f"{title}: slowest sql command", max(load.sql_seconds), "s")
    bench.record(f"{title}: oldest submission that sql did not yet see", load.lag, "s")


def run(bench: Bench) -> None:
    """The scale multiplies the corpus; the load stays the same."""
    source = bench.data / "crowd_spans" / "pico"
    documents = pl.read_ndjson(source / "documents.jsonl")
    copies = [documents.with_columns(pl.col("name") + f"~{i}") if i else documents for i in range(bench.scale)]
    pl.concat(copies).write_ndjson(bench.folder / "documents.jsonl")
    altlexdb.ingest_text(bench.folder / "documents.jsonl", "pico", parse=False, db=bench.db)
    altlexdb.ingest_spans(source / "expert.csv", "pico", expert=True, db=bench.db)
    bench.cli(f"crowd create, {documents.height * bench.scale:,} documents", "crowd", "create", "a", "--corpus", "pico")

    _report(bench, f"{WORKERS} workers, {PAUSE} s apart", _load(bench, "paced", PAUSE))
    _report(bench, "The same with a fixed code", _load(bench, "fixed", PAUSE, passing_code="C1A2B3X4"))
    _report(bench, f"{WORKERS} workers without a pause", _load(bench, "rushed", 0))

    load = _load(bench, "killed", 0, kill=True)
    with _server(bench, "killed"):
        pass
    stored = Counter(altlexdb.sql("select worker, code from campaign_sets", db=bench.db).rows())
    mismatched = altlexdb.sql(
        """
        with given as (select worker, document_id, unnest(marks) from campaign_work),
        kept as (select worker, document_id, [start_char, end_char] from spans where source = 'crowd')
        select count(*) from ((from given except all from kept) union all (from kept except all from given))
        """,
        db=bench.db,
    ).item()
    bench.record("kill -9: submissions acknowledged", len(load.codes))
    bench.record("kill -9: of those, lost or repeated", sum(stored[code[:2]] != 1 for code in load.codes))
    bench.record("kill -9: spans lost or repeated", mismatched)

    results = bench.folder / "results.csv"
    pl.DataFrame([code[:2] for code in load.codes], ["worker", "code"], orient="row").write_csv(results)
    bench.cli("crowd status", "crowd", "status", "killed")
    bench.call("crowd status", lambda: altlexdb.campaign_status("killed", db=bench.db))
    bench.sql("crowd status", "from campaign_status('killed')")
    bench.cli("crowd grade", "crowd", "grade", "killed", results)
    bench.call("crowd grade", lambda: altlexdb.grade_campaign("killed", results, db=bench.db))
