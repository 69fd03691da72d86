"""What must hold for any annotations, on seeded random ones in awkward texts, and for any damaged file."""

import csv
import json
import random
import shutil
from pathlib import Path

import pytest
from polars.testing import assert_frame_equal

import altlexdb
from altlexdb import AltlexError
from altlexdb.readers.annotations.brat import read_brat
from altlexdb.readers.annotations.doccano import read_doccano
from altlexdb.readers.annotations.labelstudio import read_labelstudio
from altlexdb.readers.annotations.offsets import settle_offsets
from tests.test_brat import FULL, TEXT, write

BITS = ["rain", "floods", "é", "e\u0301", "😀", "低下", " ", " ", "\t", "\n", "\r\n", "\r", "\u2028", "\u00a0"]
BITS += [".", '"', "'", "=", ";", "\\n", "&amp;", "T1\t"]
WORKERS = ["007", "7", "NA", "o'neil", "a/b"]
MARKS = "select document, worker, label, start_char, end_char, text from span_annotations where corpus = ? order by all"


def load(rows, corpus, db):
    with db.with_name("spans.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("document", "worker", "label", "start", "end"), *rows])
    altlexdb.ingest_text(db.with_name("texts.jsonl"), corpus, parse=False, db=db)
    altlexdb.ingest_spans(db.with_name("spans.csv"), corpus, db=db)


@pytest.fixture(scope="module")
def crowd(empty_store, tmp_path_factory):
    """A store with the corpus c, and the corpus `shuffled`, which has its rows shuffled and its workers renamed."""
    db = Path(shutil.copy(empty_store, tmp_path_factory.mktemp("crowd")))
    chance = random.Random(0)
    texts = {f"d{i}": "Text " + "".join(chance.choices(BITS, k=20)) for i in range(60)}
    rows = set()
    for name, text in texts.items():
        places = [tuple(sorted(chance.sample(range(len(text) + 1), 2))) for _ in range(4)]
        for worker in chance.sample(WORKERS, chance.randint(1, 5)):
            marks = [(chance.choice(["PRO", "SUP"]), *place) for place in chance.sample(places, chance.randint(0, 4))]
            rows |= {(name, worker, *mark) for mark in marks or [("", "", "")]}
    db.with_name("texts.jsonl").write_text("".join(json.dumps({"name": n, "text": t}) + "\n" for n, t in texts.items()))
    rows = sorted(rows)
    load(rows, "c", db)
    other_name = dict(zip(sorted(WORKERS), sorted(WORKERS, reverse=True), strict=True))
    load([(name, other_name[worker], *mark) for name, worker, *mark in chance.sample(rows, len(rows))], "shuffled", db)
    return db, texts, [row for row in rows if row[2]], other_name


def test_offsets_slice_to_their_text(crowd):
    db, texts, marks, _ = crowd
    assert altlexdb.sql(MARKS, ["c"], db=db).rows() == [(*mark, texts[mark[0]][mark[3] : mark[4]]) for mark in marks]
    altlexdb.aggregate("c", db=db)
    for view in ("n_match(2)", "consensus_spans", "character_votes"):
        found = altlexdb.sql(f"select document, start_char, end_char, text from {view}", db=db).rows()
        assert found and all(texts[name][start:end] == text for name, start, end, text in found)


@pytest.mark.parametrize("name", ["project", "spans.csv", "spans.jsonl", "spans.parquet"])
def test_formats_round_trip(crowd, tmp_path, name):
    db, path = crowd[0], tmp_path / name
    altlexdb.export(
        "from span_annotations where corpus = 'c' and source = 'crowd'",
        path,
        format=None if path.suffix else "brat",
        db=db,
    )
    if path.suffix:
        altlexdb.ingest_text(db.with_name("texts.jsonl"), name, parse=False, db=db)
    (altlexdb.ingest_spans if path.suffix else altlexdb.ingest_brat)(path, name, db=db)
    assert altlexdb.sql(MARKS, [name], db=db).rows() == [
        row for row in altlexdb.sql(MARKS, ["c"], db=db).rows() if row[1] in WORKERS
    ]


def test_agreement_is_symmetric(crowd):
    db, *_, other_name = crowd
    query = "select worker_a, worker_b, measure, f1 from pair_agreement where corpus = ?"
    swapped = {(other_name[b], other_name[a], *rest) for a, b, *rest in altlexdb.sql(query, ["shuffled"], db=db).rows()}
    assert len(swapped) == 3 * 10 and swapped == set(altlexdb.sql(query, ["c"], db=db).rows())


def test_more_votes_keep_fewer_spans(crowd):
    query = "select document, label, start_char, end_char from n_match(?) where corpus = 'c'"
    one, two, three, six = (set(altlexdb.sql(query, [n], db=crowd[0]).rows()) for n in (1, 2, 3, 6))
    assert one > two > three > six == set()


@pytest.mark.parametrize(
    "view", ["span_agreement", "n_match_agreement", "confusion_deviations", "nested_spans", "polarity_patterns"]
)
def test_the_order_of_rows_changes_nothing(crowd, view):
    ordered, shuffled = (
        altlexdb.sql(f"select * exclude (corpus) from {view} where corpus = ? order by all", [corpus], db=crowd[0])
        for corpus in ("c", "shuffled")
    )
    assert ordered.height
    assert_frame_equal(ordered, shuffled)


def read_or_refuse(read, path):
    """Whether the file was read. A refusal names the file, and spans that were read lie in their text."""
    try:
        found = read(path)
        texts = {document.name: document.text for document in found.documents}
        settle_offsets(found.works, texts)
    except AltlexError as error:
        assert path in str(error) or "--answer" in str(error)
        return False
    for work in found.works:
        assert all(0 <= a < b <= len(texts[work.document]) for span in work.spans for a, b in span.pieces)
    return True


def test_a_damaged_brat_file_is_read_or_refused(tmp_path):
    chance, outcomes = random.Random(0), set()
    write(tmp_path, {"a.txt": TEXT})
    for _ in range(400):
        damaged = bytearray(FULL.encode())
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(damaged))
            damaged[at : at + chance.choice([0, 1, 8])] = chance.choices(
                b"\t\n\r :;*#TRE019-\0\xff", k=chance.randint(0, 2)
            )
        (tmp_path / "a.ann").write_bytes(damaged)
        outcomes.add(read_or_refuse(read_brat, str(tmp_path)))
    assert outcomes == {True, False}


def slots(value):
    """Every container and key within a JSON value."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from slots(value[key])


REGION = {"start": 0, "end": 4, "text": "Rain", "labels": ["X"]}
RESULTS = [
    {"id": "r", "type": "labels", "value": REGION},
    {"type": "relation", "from_id": "r", "to_id": "r", "direction": "bi", "labels": ["is"]},
    {"id": "r", "type": "textarea", "from_name": "note", "value": {"start": 0, "text": ["sure"]}},
    {"type": "choices", "from_name": "causal", "value": {"choices": ["yes"]}},
]
ENTITY = {"id": 1, "label": "X", "start_offset": 0, "end_offset": 4, "user": 2}


@pytest.mark.parametrize(
    ("read", "record"),
    [
        (read_labelstudio, {"data": {"text": "Rain"}, "annotations": [{"completed_by": {"id": 1}, "result": RESULTS}]}),
        (read_labelstudio, {"text": "Rain", "annotator": 1, "label": [REGION]}),
        (read_doccano, {"text": "Rain", "entities": [ENTITY], "relations": [{"from_id": 1, "to_id": 1, "type": "is"}]}),
        (read_doccano, {"text": "Rain", "label": [[0, 4, "X"]], "cats": ["yes"]}),
    ],
)
def test_json_with_any_value_of_a_wrong_kind_is_read_or_refused(tmp_path, read, record):
    path, export = tmp_path / "export.json", json.loads(json.dumps([record | {"id": 1}]))
    outcomes = set()
    for container, key in list(slots(export)):
        right = container[key]
        for container[key] in [None, True, -1, 1.5, "", "\ud800", [], [[]], [{}], {}, {"labels": 1}, right]:
            path.write_text(json.dumps(export))
            outcomes.add(read_or_refuse(read, str(path)))
    assert outcomes == {True, False}
