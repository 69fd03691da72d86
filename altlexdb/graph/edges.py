"""Keep the cache behind `causal_edges` current. Without it the views give the same rows, more slowly."""

from collections.abc import Iterable

import polars as pl

from altlexdb.store.connection import PATIENT_WAIT, Connection, Database, writing
from altlexdb.store.rows import require_corpus, scalar


def build_graph(corpus: str | None = None, *, db: Database = None) -> pl.DataFrame:
    """Cache the edges of one corpus, or of all. Returns each corpus's number of edges."""
    with writing(db, PATIENT_WAIT) as con:
        if corpus is not None:
            require_corpus(con, corpus)
        names = [corpus] if corpus is not None else scalar(con, "select list(corpus) from corpora") or []
        for name in names:
            refresh_edges(con, name)
        return con.sql(
            "select corpus, count(*) as edges from corpus_edges where corpus in ? group by all order by all",
            params=[names],
        ).pl()


def refresh_for_labels(con: Connection, corpus: str, labels: Iterable[str]) -> None:
    """Refresh the cache after new spans, if their labels make edges."""
    if {"PRO", "SUP", "PRO_BY", "SUP_BY"}.intersection(map(str.upper, labels)):
        refresh_edges(con, corpus)


def refresh_edges(con: Connection, corpus: str) -> None:
    state = con.execute("select current_fingerprint, is_cached from graph_fingerprints where corpus = ?", [corpus])
    fingerprint, is_cached = (state.fetchall() or [("", False)])[0]
    if is_cached:
        return
    for table in ("cached_statements", "edge_caches"):
        con.execute(f"delete from {table} where corpus = ?", [corpus])
    con.execute("insert into edge_caches values (?, ?)", [corpus, fingerprint])
    con.execute(
        "insert into cached_statements by name with own as (select ? as corpus) from fresh_statements('own')", [corpus]
    )
