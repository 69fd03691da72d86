"""Storing annotations, and comparing two sets of spans."""

from itertools import permutations

import duckdb
import polars as pl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from altlexdb.crowd.annotations import store_judgments, store_spans
from altlexdb.errors import AltlexError
from altlexdb.store.connection import writing

COLUMNS = ["document_id", "worker", "label", "start_char", "end_char"]


def frame(rows, columns=COLUMNS):
    return pl.DataFrame(rows, schema=columns, orient="row", infer_schema_length=None)


@pytest.fixture
def store(ingest):
    ingest({"d": "Rain causes floods and mud.", "e": "Nothing here."}, parse=False)

    def store(spans, **options):
        with writing() as con:
            store_spans(con, spans, **{"source": "crowd"} | options)

    return store


def test_the_same_work_counts_once(store, rows):
    spans = frame([(1, "a", "PRO", 12, 18), (1, "a", "PRO", 12, 18), (1, "b", "SUP", 0, 4), (2, "a", None, None, None)])
    store(spans)
    store(spans)
    assert rows("select worker, label, text from span_annotations order by all") == [
        ("a", "PRO", "floods"),
        ("b", "SUP", "Rain"),
    ]
    assert rows("select count(*) from assignments") == [(3,)]
    assert rows("select worker, label from label_assignments where document_id = 2 order by all") == [
        ("a", "PRO"),
        ("a", "SUP"),
    ]


def test_a_later_file_adds_unless_it_replaces(store, rows):
    store(frame([(1, "a", "PRO", 12, 18), (1, "a", "SUP", 0, 4)]))
    store(frame([(1, "a", "PRO", 23, 26)]))
    assert rows("select count(*) from spans") == [(3,)]
    store(frame([(1, "a", "PRO", 12, 26)]), assignments=frame([(1, "a", "PRO")], COLUMNS[:3]), replace=True)
    assert rows("select text from span_annotations order by all") == [("Rain",), ("floods and mud",)]


def test_failed_work_is_kept_out_of_the_analyses(store, rows):
    graded = frame([(1, "a", "PRO", False), (1, "a", "SUP", True)], [*COLUMNS[:3], "accepted"])
    store(frame([(1, "a", "PRO", 12, 18), (1, "a", "SUP", 0, 4)]), assignments=graded)
    assert rows("select label, accepted from span_annotations order by all") == [("PRO", False), ("SUP", True)]
    assert rows("select label from crowd_spans") == rows("select distinct label from span_work") == [("SUP",)]
    store(pl.DataFrame(), assignments=graded.with_columns(accepted=True))
    assert rows("select count(*) from crowd_spans") == [(2,)]


def test_fragments_and_links(store, rows):
    pieces = [{"start_char": 12, "end_char": 18}, {"start_char": 23, "end_char": 26}]
    spans = frame(
        [(1, "a", "PRO", 12, 26, pieces, "T1"), (1, "a", "PRO", 12, 26, pieces, "T2")],
        [*COLUMNS, "fragments", "local_id"],
    )
    links = frame(
        [(1, "a", "R1", "relation", "Same", [{"role": "Arg1", "target": "T1"}, {"role": "Arg2", "target": "T2"}])],
        ["document_id", "worker", "local_id", "kind", "type", "arguments"],
    )
    store(spans, links=links)
    store(spans, links=links)
    assert rows("select local_id, text from span_annotations order by all") == [
        ("T1", "floods mud"),
        ("T2", "floods mud"),
    ]
    assert rows("select arguments[2].target from span_links") == [("T2",)]
    assert rows("select votes from n_match(1)") == [(1,)]


def test_annotated_text_cannot_change(store, ingest):
    store(frame([(2, "a", None, None, None)]))
    with pytest.raises(AltlexError, match="annotations"):
        ingest({"e": "Something else."}, parse=False)


def test_one_judgment_for_each_item_and_worker(rows):
    columns = ["corpus", "item", "worker", "label"]
    with writing() as con:
        store_judgments(con, frame([("j", "007", "a", "no"), ("j", "007", "b", "no")] * 2, columns), source="crowd")
        store_judgments(con, frame([("j", "007", "a", "yes")], columns), source="crowd")
        with pytest.raises(AltlexError, match="'a' gives item '7'"):
            store_judgments(con, frame([("j", "7", "a", "yes"), ("j", "7", "a", "no")], columns), source="crowd")
    assert rows("from crowd_judgments order by all") == [("j", "007", "a", "yes"), ("j", "007", "b", "no")]


# Offsets straddle the blocks that the overlap join uses, and two or four of them make one or two fragments.
_OFFSETS = st.sampled_from([2, 4]).flatmap(
    lambda n: st.sets(st.sampled_from(range(0, 3000, 256)), min_size=n, max_size=n).map(lambda s: tuple(sorted(s)))
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=15)
@given(st.lists(st.lists(_OFFSETS, max_size=4), min_size=2, max_size=3))
def test_scores_match_a_count_over_sets(db, workers):
    def pieces(span):
        return [{"start_char": start, "end_char": end} for start, end in zip(span[::2], span[1::2], strict=True)]

    def characters(*spans):
        return {at for span in spans for piece in pieces(span) for at in range(*piece.values())}

    expected = {}
    for (name, ours), (_, theirs) in permutations(enumerate(map(set, workers)), 2):
        touching = [sum(bool(characters(s) & characters(*b)) for s in a) for a, b in [(ours, theirs), (theirs, ours)]]
        a, b = characters(*ours), characters(*theirs)
        for measure, counts in {
            "exact": (len(ours), len(theirs), len(ours & theirs), len(ours & theirs)),
            "partial": (len(ours), len(theirs), *touching),
            "character": (len(a), len(b), len(a & b), len(a & b)),
        }.items():
            earlier = expected.get((str(name), measure), (0,) * 4)
            expected[str(name), measure] = tuple(map(sum, zip(earlier, counts, strict=True)))

    marked = [(name, s[0], s[-1], pieces(s) if len(s) > 2 else None) for name, w in enumerate(workers) for s in w]
    with duckdb.connect(db, read_only=True) as con:
        con.execute("create temp table work as from span_work limit 0")
        con.executemany(
            "insert into work values ('c', 1, 'crowd', ?, 'PRO', ?, ?, ?)",
            marked + [(name, None, None, None) for name in range(len(workers))],
        )
        found = con.sql(
            "select worker, measure, marked_units, reference_units, marked_hits, reference_hits "
            "from span_scores('work', 'work')"
        ).fetchall()
    assert {row[:2]: row[2:] for row in found} == expected
