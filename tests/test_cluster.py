"""A real Dask scheduler and two workers on loopback give the rows that local processes give."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import pytest
from store_rows import table_rows

import altlexdb
from altlexdb import AltlexError
from altlexdb.alignment import twins
from altlexdb.execution import run_tasks
from altlexdb.parsing import corpus

pytestmark = pytest.mark.extra

PLACES = ["valley", "town", "harbour", "forest", "village", "island"]
ARTICLES = {
    "english": "Heavy rain caused floods in the {}. The old bridge was closed because the river had risen.",
    "simple": "A lot of rain led to floods in the {}. The river rose, so the old bridge was closed.",
}
# A client that dies, with tasks in flight, as soon as it has committed once.
KILLED = """
import os, signal
from altlexdb.commands import main
from altlexdb.parsing import corpus

commit, corpus._COMMIT_SECONDS, corpus._TASK_CHARACTERS = corpus._commit, -1, 80
corpus._commit = lambda *arguments: (commit(*arguments), os.kill(os.getpid(), signal.SIGKILL))
main()
"""


@pytest.fixture
def cluster(tmp_path):
    from distributed import Client

    contact, processes = tmp_path / "scheduler.json", []
    shared = [
        "--scheduler-file",
        contact,
        "--host",
        "127.0.0.1",
        "--no-dashboard",
        "--dashboard-address",
        "127.0.0.1:0",
    ]

    def start(role, *options):
        # Each has its own working folder, since a cluster shares no disk.
        (folder := tmp_path / f"{role}{len(processes)}").mkdir()
        command = [sys.executable, "-m", "dask", role, *shared, *options]
        environment = {name: value for name, value in os.environ.items() if name != "ALTLEXDB_DB"}
        processes.append(subprocess.Popen(command, cwd=folder, env=environment, stderr=subprocess.DEVNULL))
        return processes[-1]

    try:
        scheduler = start("scheduler", "--port", "0")
        workers = [start("worker", "--nthreads", "2", "--no-nanny") for _ in range(2)]
        deadline = time.monotonic() + 120
        while not contact.exists() and time.monotonic() < deadline:
            time.sleep(0.1)
        assert contact.exists()
        with Client(scheduler_file=contact, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
            address = client.scheduler.address
        yield SimpleNamespace(address=address, scheduler=scheduler, workers=workers)
    finally:
        for process in processes:
            process.kill()
            process.wait()


def run_stages(db, address=None):
    for name in ARTICLES:
        altlexdb.parse(name, cluster=address, db=db)
    altlexdb.align_sentences("english", "simple", "pairs", method="wiknet", cluster=address, db=db)
    altlexdb.detect(corpus="english", cluster=address, db=db)


def test_the_same_rows_though_the_client_a_worker_and_the_scheduler_die(db, rows, cluster, monkeypatch):
    for name, article in ARTICLES.items():
        lines = (json.dumps({"title": place, "text": article.format(place)}) + "\n" for place in PLACES)
        Path("articles.jsonl").write_text("".join(lines))
        altlexdb.ingest_text("articles.jsonl", name, parse=False)
    run_stages(shutil.copy(db, "local.duckdb"))

    subprocess.run([sys.executable, "-c", KILLED, "parse", "english", "--cluster", cluster.address])
    assert rows("select count(parser) from documents") == [(1,)]

    def commit_and_kill_a_worker(*arguments):
        cluster.workers[0].kill()
        monkeypatch.setattr(corpus, "_COMMIT_SECONDS", 5)
        return commit(*arguments)

    commit = corpus._commit
    monkeypatch.setattr(corpus, "_commit", commit_and_kill_a_worker)
    monkeypatch.setattr(corpus, "_COMMIT_SECONDS", -1)
    monkeypatch.setattr(corpus, "_TASK_CHARACTERS", 80)
    monkeypatch.setattr(twins, "_TASK_SENTENCES", 1)
    run_stages(db, cluster.address)
    stored = table_rows(db)
    assert stored == table_rows("local.duckdb") and stored["pairs"] and stored["relations"]

    taken = iter(range(10_000))
    results = run_tasks(abs, taken, cluster.address)
    assert next(results) == 0
    assert next(taken) <= 12, "work in flight is bounded"
    cluster.scheduler.kill()
    with pytest.raises(AltlexError, match="has gone"):
        list(results)
