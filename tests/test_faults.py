"""Kills, a full disk and a second writer leave a consistent store, and the same command finishes the job."""

import json
import random
import resource
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from store_rows import table_rows

import altlexdb
from altlexdb.locations import SAMPLE
from altlexdb.parsing import corpus
from altlexdb.store import connection, documents

PAIRS = "We left because of rain .\tWe left due to rain .\nIt fell , so we ran .\tIt fell , making us run .\n"
INGEST = ["ingest", "text", "texts.jsonl", "--corpus", "c", "--no-parse"]
# Kills itself inside its second transaction, with that batch's rows written but not committed.
KILLED = """
import os, signal
from altlexdb.commands import main
from altlexdb.store import documents

documents._BATCH_WEIGHT = 2000
documents._refuse_repeats = lambda batch, stored, earlier: earlier.height and os.kill(os.getpid(), signal.SIGKILL)
main()
"""


def write_texts(count):
    lines = (json.dumps({"text": f"Rain causes floods in {2000 + n}."}) + "\n" for n in range(count))
    Path("texts.jsonl").write_text("".join(lines))


def start(*arguments, script="from altlexdb.__main__ import start; start()", **options):
    return subprocess.Popen([sys.executable, "-c", script, *arguments], stderr=subprocess.PIPE, text=True, **options)


def errors():
    return altlexdb.check().filter(severity="error").rows()


def detect():
    write_texts(2)
    altlexdb.detect("texts.jsonl", "c")


def mine():
    Path("pairs.tsv").write_text(PAIRS)
    altlexdb.ingest_pairs("pairs.tsv", "c", tokenized=True)
    altlexdb.mine("c")


def aggregate():
    altlexdb.ingest_judgments(SAMPLE / "crowd/judgments.csv", "c")
    altlexdb.aggregate("c")


@pytest.mark.parametrize("job", [detect, mine, aggregate])
def test_a_job_resumes_after_each_of_its_commits(db, monkeypatch, job):
    if job is detect:
        monkeypatch.setattr(documents, "_BATCH_WEIGHT", 1)
        monkeypatch.setattr(corpus, "_TASK_CHARACTERS", 20)
    monkeypatch.setattr(corpus, "_COMMIT_SECONDS", -1)
    monkeypatch.setenv("ALTLEXDB_JOBS", "1")
    states, real_open = [], connection._open

    def snapshot_and_open(path, read_only, wait):
        if not read_only:
            states.append(shutil.copy(db, f"state{len(states)}"))
        return real_open(path, read_only, wait)

    with monkeypatch.context() as patch:
        patch.setattr(connection, "_open", snapshot_and_open)
        job()
    expected = table_rows(db)
    assert len(states) > 1
    for state in states[1:]:
        shutil.copy(state, db)
        job()
        assert table_rows(db) == expected


def test_a_kill_inside_a_transaction(cli, rows):
    write_texts(30)
    with start(*INGEST, script=KILLED) as process:
        assert process.wait() == -signal.SIGKILL
    assert 0 < len(rows("from documents")) < 30 and not errors()
    assert cli(*INGEST).code == 0
    assert rows("select count(*), count(distinct text) from documents") == [(30, 30)]


def test_a_full_disk_loses_nothing(cli, rows, ingest, db):
    ingest({"earlier": "Stored before."}, "kept", parse=False)
    noise = random.Random(0)
    Path("texts.csv").write_text("text\n" + "".join(noise.randbytes(50_000).hex() + "\n" for _ in range(80)))
    command = ["ingest", "text", "texts.csv", "--corpus", "c", "--no-parse"]
    Path("out.csv").write_text("old")

    def fail(room, *arguments):
        with start(*arguments, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))) as process:
            message = process.stderr.read()
        assert process.returncode == 1 and "error: " in message and "Traceback" not in message

    fail(db.stat().st_size + 300_000, *command)
    fail(30_000, "drop", "kept", "--yes")
    assert rows("select text from documents") == [("Stored before.",)] and not errors()
    assert cli(*command).code == 0
    assert rows("select count(*) from documents") == [(81,)]
    fail(100_000, "export", "documents", "out.csv")
    assert Path("out.csv").read_text() == "old" and not list(db.parent.glob(".export*"))


def test_two_writers_create_one_store_and_add_nothing_twice(db, rows):
    write_texts(500)
    db.unlink()
    for process in [start(*INGEST), start(*INGEST)]:
        with process:
            assert process.wait() == 0, process.stderr.read()
    assert rows("select count(*), count(distinct text) from documents") == [(500, 500)]
