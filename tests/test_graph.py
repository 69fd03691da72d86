"""The causal graph. All sentences are model-written."""

import csv

import networkx
import polars as pl
import pytest
from relation_cases import store_marked

import altlexdb
from altlexdb.crowd.annotations import store_spans
from altlexdb.store.connection import writing

TEXTS = [
    "[Heavy rain] <causes> {floods}.",
    "{The flood} was <caused by> [heavy rain].",
    "[Dams] <prevent> {floods}.",
    "[Dams] can <cause> {floods}.",
    "[Floods] <reduce> {harvests}.",
    "[Harvests] <prevent> {famine}.",
    "[Famine] <leads to> {floods}.",
    "[Music] does not <cause> {floods}.",
    "[It] <causes> {floods}.",
]
EDGES = [
    ("dam", "flood", "promotes", 1),
    ("dam", "flood", "suppresses", 1),
    ("famine", "flood", "promotes", 1),
    ("flood", "harvest", "suppresses", 1),
    ("harvest", "famine", "suppresses", 1),
    ("heavy rain", "flood", "promotes", 2),
]


@pytest.fixture
def graph(ingest):
    store_marked(ingest, TEXTS)


def test_edges_chains_and_contradictions(graph, rows):
    assert rows("from causal_edges order by all") == EDGES
    assert rows("select cause from causes_of('Floods') limit 1") == [("heavy rain",)]
    assert rows("select effect from effects_of('rain')") == [("flood",)]
    assert rows("from contradictions()") == [("dam", "flood", 1, 1)]
    assert rows("select effect, polarity, depth, support from causal_chains('heavy rain', max_depth := 9)") == [
        ("flood", "promotes", 1, 2),
        ("harvest", "suppresses", 2, 1),
        ("famine", "promotes", 3, 1),
    ]
    assert sorted(rows("select sentence from edge_evidence where cause = 'heavy rain'")) == [
        ("Heavy rain causes floods.",),
        ("The flood was caused by heavy rain.",),
    ]


def test_the_cache_is_never_stale(graph, rows, ingest):
    assert altlexdb.build_graph().rows() == [("c", 6)]
    assert rows("select is_cached from graph_fingerprints") == [(True,)]
    assert rows("from causal_edges order by all") == EDGES
    altlexdb.sql("delete from polarity_rules where pattern = 'prevent X'", write=True)
    assert rows("from causal_edges where cause = 'dam'") == [("dam", "flood", "promotes", 2)]
    altlexdb.build_graph()
    ingest({TEXTS[0]: "Nothing is said here."})
    assert rows("select support from causal_edges where cause = 'heavy rain'") == [(1,)]


def test_graph_files(graph):
    altlexdb.export("causal_edges", "g.graphml")
    edges = networkx.read_graphml("g.graphml").edges(data=True)
    assert sorted((a, b, data["polarity"], data["support"]) for a, b, data in edges) == EDGES
    altlexdb.export("causal_edges", "neo", format="neo4j", corpus="c")
    with open("neo/relationships.csv") as file:
        assert list(csv.reader(file))[:2] == [
            [":START_ID", ":END_ID", ":TYPE", "support:long"],
            ["dam", "flood", "PROMOTES", "1"],
        ]


def test_title_labels_are_scored_against_the_crowd(ingest, rows):
    store_marked(ingest, {"Leukemia": "[Leukemia] <causes> {a decrease in platelets}. Smoke promotes it."})
    assert rows("select label, text from title_relations") == [("SUP", "platelets")]
    marks = [(1, worker, *span) for worker in "ab" for span in [("SUP", 30, 39), ("PRO", 16, 39), ("PRO_BY", 41, 46)]]
    with writing() as con:
        columns = ["document_id", "worker", "label", "start_char", "end_char"]
        store_spans(con, pl.DataFrame(marks, columns, orient="row"), source="crowd")
    assert rows("from causal_edges order by all") == [
        ("leukemia", "platelet", "suppresses", 2),
        ("smoke", "leukemia", "promotes", 1),
    ]
    assert rows("select label, f1 from title_relation_scores where measure = 'exact' order by all") == [
        ("PRO", 0.0),
        ("PRO_BY", 0.0),
        ("SUP", 1.0),
    ]


@pytest.mark.parametrize(
    ("phrase", "node"),
    [("The Allergies", "allergy"), ("diabetes", "diabetes"), ("stress", "stress"), ("viruses (sic)", "virus"),
     ("mosquitoes", "mosquito"), ("horseshoes", "horseshoe"), ("beaches", "beach"), ("calories", "calorie"),
     ("was a candle", "candle"), ("headaches", "headache"), ("these", None), ("They", None), ("血小板", "血小板")],
)  # fmt: skip
def test_concepts(rows, phrase, node):
    assert rows("select concept(?)", phrase) == [(node,)]
