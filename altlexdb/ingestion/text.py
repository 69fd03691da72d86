"""Ingest plain text."""

from collections.abc import Iterable
from typing import Any

import polars as pl

from altlexdb.errors import AltlexError
from altlexdb.parsing import corpus as parsing
from altlexdb.progress import log
from altlexdb.readers.files import Paths
from altlexdb.readers.text import read_texts
from altlexdb.records import Document
from altlexdb.store.connection import Database
from altlexdb.store.documents import load_documents


def ingest_text(
    paths: Paths,
    corpus: str,
    *,
    parse: bool = True,
    language: str = "en",
    tokenized: bool = False,
    cluster: str | None = None,
    db: Database = None,
) -> pl.DataFrame:
    """Add text files, folders, standard input (`-`) and tables with a `text` column to a corpus."""
    language = language.lower()
    if parse:
        parsing.require_parser(language)
    return ingest_documents(read_texts(paths, language, tokenized), corpus, parse=parse, cluster=cluster, db=db)


def ingest_documents(
    documents: Iterable[Document],
    corpus: str,
    *,
    parse: bool = True,
    cluster: str | None = None,
    db: Database = None,
    **loading: Any,
) -> pl.DataFrame:
    """Store documents and parse them. Returns each one's `document_id`, `name` and `status`."""
    loaded = load_documents(documents, corpus, db, **loading)
    if loaded.is_empty():
        raise AltlexError("the input is empty: it holds no text")
    counts = loaded["status"].value_counts().sort("status").iter_rows()
    log.info("%s: documents %s", corpus, ", ".join(f"{status} {count:,}" for status, count in counts))
    if parse:
        parsing.parse(corpus, cluster=cluster, db=db)
    return loaded
