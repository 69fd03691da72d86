"""Campaigns in which workers judge connectives."""

from pathlib import Path

import pytest
from crowd_workers import add_predictions, served

import altlexdb
from altlexdb import AltlexError
from altlexdb.campaigns.connective_tasks import read_quiz

QUIZ = dict(read_quiz(None).select("sentence", "answer").iter_rows())


def qualify(site, worker, wrong=0):
    quiz = site.start(worker)
    assert quiz["quiz"] and len(quiz["tasks"]) == 15
    choices = [QUIZ[task["text"]] for task in quiz["tasks"]]
    choices[:wrong] = ["reason" if choice == "none" else "none" for choice in choices[:wrong]]
    return site.call("submit", token=quiz["token"], answers=[{"choice": choice} for choice in choices])


def connective(task):
    return task["text"][slice(*task["connective"])]


def test_answers_become_a_corpus_to_evaluate_on(ingest, rows):
    add_predictions(ingest, causal=2, other=5)
    assert altlexdb.create_campaign("study", "c", kind="connectives", workers=3)["tasks"].to_list() == [4]
    with served() as site:
        failed = qualify(site, "lax", wrong=5)
        assert site.start("lax") == failed and site.start("lax", "again") == {"state": "done"}
        opinions = {"a": ("reason", "none"), "b": ("reason", "none"), "c": ("result", "reason")}
        for worker, (because, but) in opinions.items():
            assert qualify(site, worker, wrong=4) == {"state": "qualified"}
            opened = site.start(worker)
            assert sorted(map(connective, opened["tasks"])) == ["because", "because", "but", "but"]
            choices = [because if connective(task) == "because" else but for task in opened["tasks"]]
            site.call("submit", token=opened["token"], answers=[{"choice": choice} for choice in choices])
            site.drain()
        assert site.start("late") == {"state": "done"}
    status = altlexdb.campaign_status("study").row(0, named=True)
    assert (status["progress"], status["quiz_pass_rate"], status["agreement"]) == pytest.approx((1, 3 / 4, 1 / 3))
    assert rows("select corpus, count(*) from judgments group by all") == [("study", 12)]
    assert rows(
        """
        select text[start_char + 1 : end_char], is_causal, direction, count(*)
        from connective_labels join documents using (document_id) where corpus = 'study' group by all order by all
        """
    ) == [("because", True, "reason", 2), ("but", False, None, 2)]
    Path("results.csv").write_text(f"worker,code\nlax,{failed['code']}\n")
    assert altlexdb.grade_campaign("study", "results.csv")["reason"][0] == "did not pass the qualification quiz"
    altlexdb.train_connectives("study", name="mine")
    assert altlexdb.evaluate("study", model="mine")["accuracy"][0] == 1


def test_own_quiz_and_hidden_test_questions(ingest, rows):
    add_predictions(ingest, causal=3, other=3)
    ingest({"t": "Ice formed, so we slid."}, "labelled", parse=False)
    altlexdb.sql(
        "insert into connective_labels select document_id, 12, 14, true, null from documents where name = 't'",
        write=True,
    )
    Path("quiz.csv").write_text("Sentence,Answer\nIt broke as it fell.,reason\n")
    options = {"kind": "connectives", "quiz": "quiz.csv", "tests_from": "labelled", "sample": 4}
    with pytest.raises(AltlexError, match=r"line 2: .*brackets"):
        altlexdb.create_campaign("study", "c", **options)
    Path("quiz.csv").write_text("Sentence,Answer\nIt broke [as] it fell.,Reason\n")
    with pytest.raises(AltlexError, match="--into"):
        altlexdb.create_campaign("c", "c", **options)
    with pytest.raises(AltlexError, match="run detect"):
        altlexdb.create_campaign("study", "labelled", kind="connectives")
    samples = []
    for _ in range(2):
        altlexdb.create_campaign("study", "c", **options)
        samples.append(rows("select name from documents where corpus = 'study' order by all"))
    assert samples[0] == samples[1] and len(samples[0]) == 4
    with served() as site:
        for choice in ("result", "none"):
            site.submit(site.start(choice), lambda task: {"choice": "reason"})
            site.work(choice, lambda task, choice=choice: {"choice": choice})
        site.drain()
    assert rows("select worker, accepted, count(*) from judgments group by all order by all") == [
        ("none", False, 4),
        ("result", True, 4),
    ]
    assert rows("select distinct direction from connective_labels where end_char > 14") == [("result",)]
