"""Put a few annotations into the default store."""

import polars as pl

from altlexdb.crowd.annotations import store_judgments, store_spans
from altlexdb.store.connection import writing


def mark(spans, source="crowd", corpus="c"):
    """Store rows of (document, worker, label, start, end), as a span table would."""
    frame = pl.DataFrame(
        list(spans),
        schema={"name": pl.String, "worker": pl.String, "label": pl.String, "start_char": int, "end_char": int},
        orient="row",
    )
    with writing() as con:
        ids = con.sql("select name, document_id from documents where corpus = ?", params=[corpus]).pl()
        store_spans(con, frame.join(ids, on="name"), source=source)


def judge(judgments, source="crowd", corpus="c"):
    """Store rows of (item, worker, label)."""
    frame = pl.DataFrame(list(judgments), schema=["item", "worker", "label"], orient="row")
    with writing() as con:
        store_judgments(con, frame.with_columns(corpus=pl.lit(corpus)), source=source)


def at(text, words):
    """The offsets of the first occurrence."""
    return text.index(words), text.index(words) + len(words)
