"""Span campaigns: assignment, grading, codes, safety and durability."""

import json
import re
import shutil
import sqlite3
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from http.client import HTTPException
from itertools import count

import pytest
from crowd_workers import ANSWER, Site, add_corpus, add_experts, careful, careless, served

import altlexdb
from altlexdb import AltlexError
from altlexdb.campaigns.inbox import remove_inbox
from altlexdb.store.connection import writing


def create(**options):
    return altlexdb.create_campaign("study", "c", **options)


def status():
    return altlexdb.campaign_status("study").row(0, named=True)


def texts_of(opened):
    return [task["text"] for task in opened["tasks"]]


def change_inbox(db, statement):
    with closing(sqlite3.connect(next(db.parent.glob("*.inbox")))) as inbox, inbox:
        inbox.execute(statement)


def test_create_has_the_papers_defaults(ingest, cli, rows):
    add_corpus(ingest, tests=0)
    made = cli("crowd", "create", "study", "--corpus", "c", "--format", "json")
    assert [(row["label"], row["tasks"]) for row in json.loads(made.out)] == [
        (label, 6) for label in ("PRO", "PRO_BY", "SUP", "SUP_BY")
    ]
    assert "no test question" in made.err
    assert rows("select workers, set_size, threshold from campaigns") == [(10, 10, 0.3)]
    cli("crowd", "create", "study", "--corpus", "c", "--label", "x", "--question", "X=Why {title}? a=b")
    assert rows("select label, question from campaign_labels") == [("x", "Why {title}? a=b")]
    for option, value in [("--workers", 0), ("--threshold", 30), ("--passing-code", "ok"), ("--tests-from", "no")]:
        assert cli("crowd", "create", "study", "--corpus", "c", option, value).code == 1
    assert "no campaign named 'other'" in cli("crowd", "status", "other").err


def test_every_task_reaches_its_count_and_nobody_repeats_one(ingest, rows):
    add_corpus(ingest, documents=9, tests=3, labels=("PRO", "SUP"))
    create(labels=["pro", "SUP"], workers=3, set_size=4)
    with served() as site:
        for worker in range(12):
            seen, questions = [], set()
            for session in count():
                opened = site.start(f"W{worker}" if session % 2 else f"w{worker}", str(session))
                if opened["state"] == "done":
                    break
                seen += texts_of(opened)
                questions |= {re.sub(r"d\d", "", task["question"]) for task in opened["tasks"]}
                site.submit(opened, careless if worker == 0 else careful)
            site.drain()
            assert len(seen) == len(set(seen))
            assert len(questions) <= 1
    assert altlexdb.campaign_status("study").select("complete", "progress").rows() == [(9, 1.0)] * 2
    counts = "select count(*), count(distinct upper(worker)) from crowd_spans group by document_id, label"
    assert rows(counts) == [(3, 3)] * 18
    assert rows("select distinct count_if(is_test) from campaign_answers group by set_id") == [(1,)]
    assert rows("select distinct accepted from span_annotations where worker = 'w0'") == [(False,)]
    assert altlexdb.check().filter(severity="error").is_empty()


def test_an_abandoned_set_returns_to_the_pool_but_can_still_be_handed_in(ingest, db):
    add_corpus(ingest, documents=3, tests=1)
    create(workers=1)
    with served() as site:
        slow = site.start("slow")
        assert site.start("next") == {"state": "done"}
        assert site.start("slow", "another window") == {"state": "busy"}
        assert status()["open_sets"] == 1
        change_inbox(db, "update sets set touched_at = touched_at - 3601")
        assert status()["open_sets"] == 0
        assert sorted(texts_of(site.start("next"))) == sorted(texts_of(slow))
        assert site.submit(slow)["state"] == "finished"
    assert status()["progress"] == 1


def test_scores_are_character_f1_and_nothing_sent_reveals_them(ingest, rows):
    add_corpus(ingest, documents=2, tests=1)
    create(set_size=2)
    # The expert marked the 13 characters from 17 to 30.
    marks = {"all": [[17, 30]], "some": [[27, 34]], "little": [[29, 40]], "none": [], "twice": [[17, 25], [20, 30]]}
    expected = {"all": 1, "some": 2 * 3 / (13 + 7), "little": 2 * 1 / (13 + 11), "none": 0, "twice": 1}
    with served() as site:
        replies = []
        for worker, spans in marks.items():
            opened = site.start(worker)
            first, second = (re.sub(r"\d", "", json.dumps(task)) for task in opened["tasks"])
            assert first == second
            assert set(opened) == {"state", "token", "quiz", "tasks", "answers", "revision"}
            replies.append(site.submit(opened, lambda task, spans=spans: {"spans": spans}))
        site.drain()
        assert [site.start(worker) for worker in marks] == replies
    assert all(re.fullmatch(r'{"state": "finished", "code": "[A-Z2-9]{12}"}', json.dumps(r)) for r in replies)
    assert len({reply["code"] for reply in replies}) == 5
    assert dict(rows("select worker, score from campaign_sets")) == pytest.approx(expected)
    assert rows("select worker from campaign_sets where passed order by 1") == [("all",), ("some",), ("twice",)]
    # Character F1 over the three pairs of passing workers: 13 shared of 13 + 13, and twice 3 of 13 + 7.
    assert status()["agreement"] == pytest.approx(2 * (13 + 3 + 3) / (26 + 20 + 20))
    assert status()["agreement"] == rows("select f1 from span_agreement where measure = 'character'")[0][0]
    assert status()["pass_rate"] == pytest.approx(3 / 5)


def test_the_test_question_has_no_fixed_place_and_may_come_from_another_corpus(ingest, rows):
    add_corpus(ingest, documents=1, tests=0)
    texts = {"t": f"Salt brings on {ANSWER}."}
    ingest(texts, "reference", parse=False)
    add_experts(texts, ["t"], corpus="reference")
    create(tests_from="reference", workers=40)
    with served() as site:
        assert {texts_of(site.start(f"w{i}")).index(texts["t"]) for i in range(39)} == {0, 1}
        site.work("last")
        site.drain()
    assert rows("select corpus, worker from crowd_spans") == [("c", "last")]


def test_bad_requests_are_refused_and_a_repeat_counts_once(ingest, rows):
    add_corpus(ingest, documents=2, tests=1)
    create()
    with served() as site:
        opened = site.start("w")
        token, good = opened["token"], {"spans": [[0, 5]]}
        bad_answers = [[good], [good, None], [good, {"choice": "none"}], [good, 7], "x"]
        bad_spans = [[[5, 5]], [[-1, 2]], [[0, 99]], [[0.5, 2]], [["0", "2"]], [[0, 1, 2]], [[0, 1]] * 501]
        bodies = [
            json.dumps({"token": token, "answers": answers})
            for answers in bad_answers + [[good, {"spans": spans}] for spans in bad_spans]
        ]
        bodies += ["", "[]", "{", "[" * 100_000, b"\xff\xfe", json.dumps({"token": "guess", "answers": [good] * 2})]
        assert {site.request("POST", "/api/submit", body)[0] for body in bodies} == {400, 404, 422}
        assert site.request("POST", "/api/submit", " " * 270_000)[0] == 413
        assert site.request("POST", "/api/submit", "{}", "text/plain")[0] == 415
        for worker in ("", " ", "a\0b", "\ud800", "x" * 129, 7):
            assert site.request("POST", "/api/start", json.dumps({"worker": worker, "session": "s"}))[0] == 400
        assert site.request("POST", "/api/start", '{"worker": "v", "session": "s", "label": "no"}')[0] == 404
        assert site.request("GET", "/corpus.duckdb")[0] == site.request("GET", "/../inbox.sql")[0] == 404

        site.call("save", token=token, answers=[good, None], revision=2)
        site.call("save", token=token, answers=[None, None], revision=1)
        assert site.start("w")["answers"] == [good | {"choice": None}, None]
        # Knowing a worker's id is not enough to reach their set.
        assert site.start("w", "someone else") == {"state": "busy"}
        assert site.submit(opened) == site.submit(opened, careless)
        site.call("save", token=token, answers=[None, None], revision=9)
    assert status()["sets"] == 1
    assert rows("select text from span_annotations where worker = 'w'") == [(ANSWER,)] * 2


def test_workers_do_not_need_the_store_and_either_file_restores_the_other(ingest, db, rows):
    add_corpus(ingest, documents=2, tests=1)
    create(passing_code="C1A2B3X4", workers=3)
    shutil.copy(db, "backup")
    with served() as site:
        with writing():
            assert site.work("good") == "C1A2B3X4"
            failing = site.work("bad", careless)
        site.drain()
        change_inbox(db, "update sets set drained = 0")  # as if it had crashed just after the store's commit
        site.drain()
    assert re.fullmatch("[A-Z0-9]{8}", failing) and failing != "C1A2B3X4"
    stored = "select worker, count(*) from span_annotations where source = 'crowd' group by all order by all"
    assert rows(stored) == [("bad", 2), ("good", 2)]

    shutil.copy("backup", db)
    with served() as site:
        site.drain()
    assert rows(stored) == [("bad", 2), ("good", 2)]

    remove_inbox(next(db.parent.glob("*.inbox")))
    with served() as site:
        assert site.start("bad")["code"] == failing
        assert [site.start(w, "new")["state"] for w in ("good", "a", "b", "c")] == ["done", "open", "open", "done"]


def test_a_campaign_guards_its_documents_and_settings(ingest, cli, db, rows):
    texts = add_corpus(ingest)
    create()
    with pytest.raises(AltlexError, match="campaign_tasks"):
        ingest({"d5": "Another text."}, parse=False)
    assert cli("drop", "c").code == 1
    with served() as site:
        site.work("w")
    with pytest.raises(AltlexError, match=r"threshold is 0\.3"):
        create(threshold=0.5)
    ingest(texts | {"new": f"More {ANSWER}."}, parse=False)
    assert create(workers=12)["tasks"].to_list() == create(workers=12)["tasks"].to_list() == [7]
    assert "--yes" in cli("crowd", "drop", "study").err
    assert cli("crowd", "drop", "study", "--yes").code == 0
    assert rows("select count(*) from crowd_spans") == [(6,)]
    assert not list(db.parent.glob("*.inbox*"))

    create(workers=1)
    with served() as site:
        assert site.start("w") == {"state": "done"}  # they have seen every test question
        altlexdb.drop("c", yes=True)
        with pytest.raises(AltlexError, match="was dropped"):
            site.drain()


def test_acknowledged_work_survives_kill_9_exactly_once(ingest, rows):
    add_corpus(ingest, documents=4)
    create(workers=10_000)
    command = [sys.executable, "-m", "altlexdb", "crowd", "serve", "study", "--port", "0"]
    acknowledged, numbers = {}, count()

    def work_until_killed(site, server):
        with suppress(OSError, HTTPException):
            for number in numbers:
                acknowledged[f"w{number}"] = site.work(f"w{number}")
                if len(acknowledged) >= 60:
                    server.kill()

    def started(server):
        return Site(re.search(r"http://127\.0\.0\.1:\d+/", server.stderr.readline())[0])

    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server, ThreadPoolExecutor(8) as pool:
        try:
            list(pool.map(work_until_killed, [started(server)] * 8, [server] * 8))
        finally:
            server.kill()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as server:
        try:
            site = started(server)
            assert {worker: site.start(worker)["code"] for worker in acknowledged} == acknowledged
        finally:
            server.terminate()
    assert server.returncode == 0
    stored = Counter(rows("select worker, code from campaign_sets"))
    assert len(acknowledged) >= 60 and all(stored[pair] == 1 for pair in acknowledged.items())
    assert rows("select count(*) from crowd_spans") == [(4 * len(stored),)]
