"""Inferring consensus from spans and judgments."""

import json
import random
from itertools import accumulate

import polars as pl
import pytest
from crowd_rows import at, judge, mark

import altlexdb
from altlexdb.crowd.annotations import store_spans
from altlexdb.store.connection import writing

METHODS = ["stacked", "dawid-skene", "majority", "n-match"]
FOUND = "select document, label, start_char, end_char from consensus_spans"


def simulate(habits, span_words, documents=40):
    """Texts, true spans and the crowd's. A habit is (recall, chance of running over, chance of a stray span)."""
    chance = random.Random(0)
    vocabulary = ["".join(chance.choices("abcdefgh", k=5)) for _ in range(300)]
    texts, truth, marked = {}, set(), []
    for name in map(str, range(documents)):
        words = chance.choices(vocabulary, k=70)
        texts[name], starts = " ".join(words), [0, *accumulate(len(word) + 1 for word in words)]
        spans = [(first, first + chance.randint(*span_words)) for first in (4, 26, 48)]
        truth |= {(name, "PRO", starts[first], starts[last] - 1) for first, last in spans}
        for worker, (recall, over, stray) in enumerate(habits):
            own = [
                (a, b + chance.randint(1, 3) * (chance.random() < over)) for a, b in spans if chance.random() < recall
            ]
            own += [(a, a + 2) for a in chance.sample(range(68), 3) if chance.random() < stray]
            marked += [(name, str(worker), "PRO", starts[a], starts[b] - 1) for a, b in own]
            marked.append((name, str(worker), None, None, None))
    return texts, truth, marked


def f1(found, truth):
    return 2 * len(set(found) & truth) / (len(found) + len(truth))


GOOD, LAZY, SPAMMER, SLOPPY = (0.95, 0.05, 0.02), (0.15, 0.1, 0), (0.05, 0.5, 0.9), (0.9, 0.9, 0.05)


@pytest.mark.parametrize(
    ("habits", "span_words"),
    [([GOOD, GOOD, LAZY, SPAMMER, SPAMMER], (8, 14)), ([GOOD, GOOD, SLOPPY, SLOPPY, SLOPPY], (1, 2))],
)
def test_a_reliable_minority_wins(ingest, rows, habits, span_words):
    texts, truth, marked = simulate(habits, span_words)
    ingest(texts, parse=False)
    mark(marked)
    altlexdb.aggregate("c", method="majority")
    assert f1(rows(FOUND), truth) < 0.6
    altlexdb.aggregate("c")
    assert f1(rows(FOUND), truth) > 0.88


def test_experts_ids_and_row_order_change_nothing(ingest, rows):
    texts, truth, marked = simulate([GOOD, LAZY, SLOPPY, SPAMMER], (1, 5), documents=10)
    ingest(texts, parse=False)
    mark(marked)
    ingest(dict(reversed(texts.items())), "other", parse=False)
    mark(reversed(marked), corpus="other")
    mark([(name, "e", "ELSE", start, end) for name, _, start, end in truth], "expert", "other")
    query = "select document, start_char, end_char, confidence from consensus_spans where corpus = ? order by all"
    for corpus in ("c", "other", "c"):
        altlexdb.aggregate(corpus)
    assert rows(query, "c") == rows(query, "other") != []


@pytest.mark.parametrize("method", METHODS)
def test_nested_labels_and_neighbours_survive(ingest, rows, method):
    texts = {
        "en": "🙂 An antidepressant gave a decrease in platelets, pain fever.",
        "ja": "頭痛発熱が起きる",
        "empty": "",
    }
    spans = [
        ("en", "PRO", "antidepressant"),
        ("en", "SUP", "depressant"),
        ("en", "PRO", "a decrease in platelets"),
        ("en", "SUP", "platelets"),
        ("en", "PRO", "pain"),
        ("en", "PRO", "fever"),
        ("ja", "PRO", "頭痛"),
        ("ja", "PRO", "発熱"),
    ]
    ingest(texts, parse=False)
    mark([(name, worker, label, *at(texts[name], words)) for name, label, words in spans for worker in "abc"])
    mark([("en", "c", "PRO", *at(texts["en"], "gave")), ("empty", "a", None, None, None)])
    altlexdb.aggregate("c", method=method)
    assert sorted(rows("select document, label, text from consensus_spans")) == sorted(spans)
    assert rows("select bool_and(confidence > 0.5 and confidence <= 1) from consensus_spans") == [(True,)]


def test_discontinuous_spans_stay_whole(ingest, rows):
    ingest({"d": "It was so cold that pipes burst."}, parse=False)
    fragments = [{"start_char": 7, "end_char": 9}, {"start_char": 15, "end_char": 19}]
    span = {"document_id": 1, "label": "cue", "start_char": 7, "end_char": 19, "fragments": fragments}
    with writing() as con:
        store_spans(con, pl.DataFrame([span | {"worker": worker} for worker in "abc"]), source="crowd")
    altlexdb.aggregate("c")
    assert rows("select text, fragments from consensus_spans") == [("so that", fragments)]


def test_a_name_task(ingest, rows):
    """Exclusive labels compete, tokens stay whole, and a bare surname takes its full name's label."""
    text = "Today Ada Lovelace left the U.S. for Paris , and we saw Lovelace wave ."
    ingest({str(i): text for i in range(40)}, parse=False)
    mark(
        (str(i), worker, label, *at(text, words))
        for i in range(40)
        for worker in "abcde"
        for label, words in [("PER", "Ada Lovelace"), ("LOC", "U.S"), ("LOC" if worker in "abc" else "PER", "Paris")]
    )
    altlexdb.aggregate("c")
    assert rows("select label, text from consensus_spans where document = '7' order by start_char") == [
        ("PER", "Ada Lovelace"),
        ("LOC", "U.S."),
        ("LOC", "Paris"),
        ("PER", "Lovelace"),
    ]


def test_names_are_not_repeated_in_other_tasks(ingest, rows):
    text = "Storms in Texas, Ohio and Utah hit Acme, says Acme."
    ingest({str(i): text for i in range(40)}, parse=False)
    mark((str(i), worker, "SUP", *at(text, "Acme")) for i in range(40) for worker in "abc")
    altlexdb.aggregate("c")
    assert rows("select count(*) from consensus_spans") == [(40,)]


@pytest.mark.parametrize("method", ["stacked", "dawid-skene"])
def test_judgments_learn_who_swaps_labels(rows, method):
    chance, labels = random.Random(0), ["none", "reason", "result"]
    truth = {str(item): chance.choice(labels) for item in range(150)}
    swapped = {"none": "none", "reason": "result", "result": "reason"}
    for worker, skill in {"a": 0.85, "b": 0.85, "c": 0.6, "swapper": 0.95, "guesser": 0, "idler": 0}.items():
        answers = {item: label if chance.random() < skill else chance.choice(labels) for item, label in truth.items()}
        judge((item, worker, swapped[label] if worker == "swapper" else label) for item, label in answers.items())

    def right(method):
        altlexdb.aggregate("c", method=method)
        return len(set(rows("select item, label from consensus_labels")) & set(truth.items())) / len(truth)

    assert right("majority") < 0.9 < 0.96 < right(method)


@pytest.mark.parametrize("method", METHODS)
def test_a_handful_of_judgments(rows, method):
    judge(
        [("1", "a", "yes"), ("1", "b", "yes"), ("1", "c", "no"), ("2", "a", "no"), ("2", "b", "no"), ("2", "c", "no")]
    )
    altlexdb.aggregate("c", method=method)
    assert rows("select item, label from consensus_labels order by item") == [("1", "yes"), ("2", "no")]


@pytest.mark.parametrize(
    "change",
    [
        "update assignments set accepted = false where worker = 'a'",
        "update spans set end_char = 3 where worker = 'a'",
        "insert into assignments values (1, 'crowd', 'late', null, true)",
        "delete from spans where source = 'consensus'",
    ],
)
def test_outdated_consensus_is_withheld(ingest, rows, change):
    ingest({"d": "Rain causes floods."}, parse=False)
    mark([("d", worker, "PRO", 0, 4) for worker in "abc"])
    judge([("1", "a", "yes")])
    altlexdb.aggregate("c")
    mark([("d", "a", "PRO", 0, 4)])
    mark([("d", "e", "PRO", 0, 4)], "expert")
    assert rows("select f1 from expert_agreement where source = 'consensus'") == [(1,)] * 3
    altlexdb.sql(change, write=True)
    assert rows("select kind, is_current from consensus_status order by kind") == [("labels", True), ("spans", False)]
    assert rows("from consensus_spans") == rows("from span_annotations where source = 'consensus'") == []
    assert rows("select example from check_crowd") == [("c",)]
    altlexdb.aggregate("c")
    judge([("1", "a", "no")])
    assert (len(rows(FOUND)), rows("from consensus_labels")) == (1, [])


@pytest.mark.parametrize("span", [(None, None, None), ("PRO", 4, 5)])
def test_nothing_or_only_a_space_marked(ingest, rows, span):
    ingest({"d": "Rain causes floods."}, parse=False)
    mark([("d", worker, *span) for worker in "abc"])
    assert altlexdb.aggregate("c").is_empty()
    assert rows("select is_current from consensus_status") == [(True,)]


def test_the_command(ingest, cli):
    ingest({"d": "Rain causes floods."}, parse=False)
    mark([("d", "e", "PRO", 0, 4)], "expert")
    assert "no crowd work" in cli("crowd", "aggregate", "c").err
    assert "no corpus named 'x'" in cli("crowd", "aggregate", "x").err
    mark([("d", "a", "PRO", 0, 4), ("d", "b", "PRO", 0, 4), ("d", "c", "PRO", 0, 4), ("d", "d", "PRO", 12, 18)])
    assert json.loads(cli("crowd", "aggregate", "c", "--method", "n-match", "--n", 3, "--format", "json").out) == [
        {"corpus": "c", "kind": "spans", "method": "3-match", "label": "PRO", "inferred": 1, "mean_confidence": 0.75}
    ]
