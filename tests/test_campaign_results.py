"""Grading a service's results file."""

import csv
import json
from pathlib import Path

import pytest
from crowd_workers import add_corpus, careless, served

import altlexdb
from altlexdb import AltlexError


def grade(text, **options):
    Path("results.csv").write_text(text, "utf-8")
    return altlexdb.grade_campaign("study", "results.csv", **options).select("decision", "reason").rows()


def test_own_codes_in_a_mechanical_turk_batch(ingest, cli):
    add_corpus(ingest)
    altlexdb.create_campaign("study", "c")
    with served() as site:
        ann, bob, eve = site.work("ANN"), site.work("BOB", careless), site.work("EVE")
    # Mechanical Turk leaves the last two cells off each row.
    batch = f"""AssignmentId,WorkerId,Answer.surveycode,Approve,Reject
a1,THIEF,{ann}
a2,ANN, {ann.lower()}\u00a0
a3,ANN,{ann}
a4,BOB,{bob}
a5,CAT,=1+1
a6,EVE,
"""
    expected = [
        ("reject", "the code was issued to another worker"),
        ("approve", "passed the test question"),
        ("reject", "the code was already used"),
        ("reject", "did not pass the test question"),
        ("reject", "the code was never issued"),
        ("reject", "no code was entered, but this worker has a passing set that no row claims"),
    ]
    assert grade(batch) == grade(batch, output="reviewed.csv") == expected
    reviewed = list(csv.DictReader(Path("reviewed.csv").read_text("utf-8").splitlines()))
    assert [(row["Approve"], row["Reject"]) for row in reviewed] == [
        ("x", "") if decision == "approve" else ("", reason) for decision, reason in expected
    ]
    assert (reviewed[4]["AssignmentId"], reviewed[4]["Answer.surveycode"]) == ("a5", "'=1+1")

    assert [decision for decision, _ in grade(f"Code\n{eve}\n{eve}\n")] == ["approve", "reject"]
    later = f'AssignmentId,WorkerId,Answer.taskAnswers\nb1,ANN,{ann}\nb2,EVE,"[{{""surveycode"":""{eve}""}}]"\n'
    assert grade(later) == [("reject", "the code was already used"), ("approve", "passed the test question")]
    assert json.loads(cli("crowd", "grade", "study", "results.csv", "--format", "json").out)[1]["score"] == 1
    with pytest.raises(AltlexError, match="--code-column"):
        grade("who,what\nANN,x\n")
    with pytest.raises(AltlexError, match="another file"):
        grade(batch, output="results.csv")


def test_a_fixed_code_in_a_prolific_export(ingest):
    add_corpus(ingest)
    altlexdb.create_campaign("study", "c", set_size=2, passing_code="C1A2B3X4")
    with served() as site:
        assert site.work("007") == site.work("007", session="2") == "C1A2B3X4"
        failing = site.work("NA", careless)
    rows = [("007", "C1A2B3X4")] * 3 + [("NA", "C1A2B3X4"), ("NA", failing), ("7", "C1A2B3X4")]
    export = "Submission id;Participant id;Status;Completion code\n" + "".join(
        f"s{i};{worker};AWAITING REVIEW;{code}\n" for i, (worker, code) in enumerate(rows)
    )
    assert [reason for _, reason in grade(export)] == [
        "passed the test question",
        "passed the test question",
        "the code was already used",
        "the code was issued to another worker",
        "did not pass the test question",
        "the code was issued to another worker",
    ]
    with pytest.raises(AltlexError, match="--worker-column"):
        grade("code\nC1A2B3X4\n")
