"""Run every stage on the bundled sample."""

import os
from pathlib import Path

import polars as pl

import altlexdb
from altlexdb.errors import AltlexError
from altlexdb.locations import SAMPLE
from altlexdb.readers.text import read_texts
from altlexdb.store.connection import Database, database_path, reading
from altlexdb.store.rows import scalar

CORPORA = ["demo_articles", "demo_simple", "demo_aligned", "demo_pairs", "demo_crowd"]
OWN_STORE = Path("demo.duckdb")

_ARTICLES, _SIMPLE, _PAIRS = SAMPLE / "articles.jsonl", SAMPLE / "simple_articles.jsonl", SAMPLE / "pairs.tsv"
_CROWD = SAMPLE / "crowd"

# Each stage's command, what its table shows, and the table's query.
_RESULTS = [
    (
        "detect",
        "Causes and effects in two of six articles",
        "select cause, connective, effect, polarity, negated, hedged from causal_relations "
        "where corpus = 'demo_articles' and document in ('cholera', 'deforestation') "
        "order by document, connective_start, cause_start, effect_start",
    ),
    (
        "graph",
        "A chain that runs across articles, and its overall sign",
        "select array_to_string(path, ' > ') as chain, polarity from causal_chains('irrigation', 3) "
        "order by depth, chain limit 5",
    ),
    (
        "align sentences",
        "Paraphrases in two versions of the articles",
        "select source_text, target_text from aligned_passages "
        "where corpus = 'demo_aligned' and target_text like '%because%' order by pair_number limit 3",
    ),
    (
        "mine",
        "Connectives discovered in 40 sentence pairs",
        "select phrase, direction, causal, example from connective_lexicon "
        "where corpus = 'demo_pairs' and not is_seed order by confidence desc, phrase limit 5",
    ),
    (
        "evaluate",
        "The shipped model against those pairs' distant labels",
        "select model, items, precision, recall, f1 from evaluations where corpus = 'demo_pairs' "
        "order by evaluated_at desc limit 1",
    ),
    (
        "crowd aggregate",
        "Consensus of six simulated workers on what leukemia promotes and suppresses",
        "select label, text, confidence from consensus_spans "
        "where corpus = 'demo_crowd' and document = 'leukemia' and label in ('PRO', 'SUP') order by start_char, label",
    ),
    (
        "ingest spans",
        "The three workers who agree least with the others",
        "select worker, spans, crowd_f1, expert_f1 from worker_quality where corpus = 'demo_crowd' "
        "order by crowd_f1, worker limit 3",
    ),
]


def demo(*, db: Database = None) -> pl.DataFrame:
    """Add the sample as corpora named demo_…, and run every stage on them.

    Returns each stage's `command`, a `title` and `query` for its results, and the `store` that holds
    them. That is demo.duckdb if no store was named and corpus.duckdb holds other corpora.
    """
    store = _choose_store(db)
    _refuse_other_text(store)
    altlexdb.detect(_ARTICLES, "demo_articles", db=store)
    altlexdb.ingest_text(_SIMPLE, "demo_simple", db=store)
    altlexdb.align_sentences("demo_articles", "demo_simple", "demo_aligned", method="lexical", db=store)
    altlexdb.ingest_pairs(_PAIRS, "demo_pairs", db=store)
    altlexdb.mine("demo_pairs", db=store)
    altlexdb.evaluate("demo_pairs", db=store)
    altlexdb.ingest_text(_CROWD / "documents.jsonl", "demo_crowd", db=store)
    for prefix in ("", "expert_"):
        altlexdb.ingest_spans(_CROWD / f"{prefix}spans.csv", "demo_crowd", expert=bool(prefix), db=store)
        altlexdb.ingest_judgments(_CROWD / f"{prefix}judgments.csv", "demo_crowd", expert=bool(prefix), db=store)
    altlexdb.aggregate("demo_crowd", db=store)
    altlexdb.build_graph("demo_crowd", db=store)
    return pl.DataFrame(_RESULTS, ["command", "title", "query"], orient="row").with_columns(store=pl.lit(str(store)))


def _choose_store(db: Database) -> Path:
    """The sample's edges would show in causal_edges, so it joins other corpora only when asked to."""
    store = database_path(db)
    if db or os.environ.get("ALTLEXDB_DB") or not store.exists():
        return store
    with reading(store) as con:
        is_in_use = scalar(con, "select count(*) from corpora where not list_contains(?, corpus)", [CORPORA])
    return OWN_STORE if is_in_use else store


def _refuse_other_text(store: Path) -> None:
    if not (store.exists() and store.stat().st_size):
        return
    texts = [document.text for document in read_texts([_ARTICLES, _SIMPLE, _CROWD / "documents.jsonl"])]
    texts += _PAIRS.read_text("utf-8").replace("\t", "\n").splitlines()
    query = "select min(corpus) from documents where list_contains(?, corpus) and not list_contains(?, text)"
    with reading(store) as con:
        if taken := scalar(con, query, [CORPORA, texts]):
            raise AltlexError(
                f"the corpus {taken!r} in {store} holds text that is not the sample's; name another store with --db"
            )
