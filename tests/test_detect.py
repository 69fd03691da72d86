import io
import json
import sys

import polars as pl
import pytest

import altlexdb
from altlexdb.detection import pipeline
from altlexdb.detection.findings import Batch

CAUSAL = {
    "smoking causes cancer": ("causes", "result", "smoking", "cancer"),
    "cancer is caused by smoking": ("caused by", "reason", "smoking", "cancer"),
    "Because it rained, we left": ("Because", "reason", "it rained", "we left"),
    "We left due to rain": ("due to", "reason", "rain", "We left"),
    "It rained. As a result, we left.": ("As a result", "result", "It rained", "we left"),
    "The dam broke. This caused a flood.": ("caused", "result", "The dam broke", "a flood"),
    "Iodine prevents goitre.": ("prevents", "result", "Iodine", "goitre"),
    "Shade protects against sunburn.": ("protects against", "result", "Shade", "sunburn"),
    "The rumour sparked a stampede.": ("sparked", "result", "The rumour", "a stampede"),
    "Her reluctance stems from an old quarrel.": ("stems from", "reason", "an old quarrel", "Her reluctance"),
}
NOT_CAUSAL = ["the baker made a cake", "They have lived here since 1990.", "the train is due to arrive"]


def found(frame, *columns):
    return frame.select(columns).rows()


def test_each_construction_gives_its_connective_direction_and_arguments(ingest):
    ingest({text: text for text in [*CAUSAL, *NOT_CAUSAL]})
    relations = found(altlexdb.detect(), "document", "connective", "direction", "cause", "effect")
    assert sorted(relations) == sorted((text, *expected) for text, expected in CAUSAL.items())


def test_a_sentence_has_several_relations_and_each_conjunct_has_a_row(ingest):
    ingest(
        {"chain": "The storm caused floods, which led to cholera.", "list": "Stunting is caused by worms or hunger."}
    )
    assert found(altlexdb.detect(), "cause", "effect") == [
        ("The storm", "floods"),
        ("floods", "cholera"),
        ("worms", "Stunting"),
        ("hunger", "Stunting"),
    ]


def test_a_link_never_reaches_into_another_document(ingest):
    ingest({"a": "It rained.", "b": "As a result, we left."})
    assert found(altlexdb.detect(), "document", "cause", "effect") == [("b", None, "we left")]


def test_offsets_slice_the_document(ingest, rows):
    text = "Café 🌧 opened.\r\n\r\nIt closed because\r\nof the 😷 flu. Frost causes potholes."
    ingest({"a": text})
    altlexdb.detect()
    arguments = rows("select start_char, end_char, text from arguments")
    assert len(arguments) == 4
    assert all(text[start:end] == stored for start, end, stored in arguments)
    candidates = rows("select start_char, end_char, phrase from candidate_connectives where is_causal order by all")
    assert [(text[start:end], phrase) for start, end, phrase in candidates] == [
        ("because\r\nof", "because of"),
        ("causes", "causes"),
    ]


def test_running_again_adds_nothing_and_a_changed_file_is_read_again(db, rows):
    file = db.parent / "a.txt"
    file.write_text("Frost causes potholes.")
    assert altlexdb.detect(file).equals(altlexdb.detect(file))
    file.write_text("Salt causes rust.")
    altlexdb.detect(file)
    assert rows("select corpus, cause, effect from causal_relations") == [("default", "Salt", "rust")]
    assert rows("select count(*) from arguments") == [(2,)]


def test_paths_give_only_their_own_relations(ingest, db):
    ingest({"old": "Salt causes rust."})
    (db.parent / "new.txt").write_text("Frost causes potholes.")
    assert found(altlexdb.detect("new.txt", "c"), "cause") == [("Frost",)]
    assert found(altlexdb.detect(corpus="c"), "cause") == [("Salt",), ("Frost",)]


def test_an_interrupted_run_resumes_to_the_same_rows(ingest, rows, monkeypatch):
    ingest({name: f"It was {name}. Frost causes potholes." for name in ("cold", "wet", "late")})
    monkeypatch.setattr(pipeline, "_TASK_SENTENCES", 3)
    monkeypatch.setattr(pipeline, "_COMMIT_SECONDS", -1)
    real = pipeline.run_tasks

    def interrupted(*arguments):
        yield from real(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(pipeline, "run_tasks", interrupted)
        altlexdb.detect()
    assert rows("select document from causal_relations") == [("cold",)]
    assert found(altlexdb.detect(), "document") == [("cold",), ("wet",), ("late",)]
    assert rows("select count(*) from detections") == [(3,)]


def test_documents_read_page_by_page_keep_their_own_relations(ingest, monkeypatch):
    ingest({"a": "Frost causes potholes. It is cold.", "b": "Nothing happens here.", "c": "Salt causes rust."})
    monkeypatch.setattr(pipeline, "_PAGE_CHARACTERS", 10)
    monkeypatch.setattr(pipeline, "_TASK_SENTENCES", 1)
    monkeypatch.setenv("ALTLEXDB_JOBS", "1")
    assert found(altlexdb.detect(), "document", "cause") == [("a", "Frost"), ("c", "Salt")]


def test_a_batch_splits_only_between_documents():
    sentences = pl.DataFrame({"document_id": [1, 3, 3, 4]})
    finished, rest = Batch(pl.DataFrame({"document_id": [1, 2, 3, 4]}), sentences, [[], []]).split()
    assert (finished.documents["document_id"].to_list(), len(finished.links)) == ([1, 2], 1)
    assert (rest.documents["document_id"].to_list(), len(rest.links)) == ([3, 4], 1)


def test_another_model_replaces_the_results(ingest, rows):
    ingest({"a": "We left because of the rain."})
    altlexdb.detect()
    linear = altlexdb.detect(model="linear")
    assert found(linear, "model", "connective", "cause") == [("linear", "because of", "the rain")]
    assert rows("select distinct model from arguments") == [("parse",)]
    assert rows("select distinct model from candidates") == [("linear",)]


def test_the_command_reads_standard_input(cli, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"Coffee does not cause gout. Beer may cause gout.")))
    done = cli("detect", "-", "--format", "json")
    assert [(row["cause"], row["negated"], row["hedged"]) for row in json.loads(done.out)] == [
        ("Coffee", True, False),
        ("Beer", False, True),
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "there is no English text"),
        (["--corpus", "nope"], "no corpus named 'nope'"),
        (["missing.txt"], "missing.txt"),
        (["missing.txt", "--model", "nope"], "no model named 'nope'"),
    ],
)
def test_bad_requests_get_a_message(cli, arguments, message):
    done = cli("detect", *arguments)
    assert (done.code, done.out) == (1, "")
    assert message in done.err
