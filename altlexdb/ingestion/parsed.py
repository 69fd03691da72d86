"""Ingest text that comes with its parse."""

import polars as pl

from altlexdb.ingestion.text import ingest_documents
from altlexdb.readers.conllu import read_conllu
from altlexdb.readers.corenlp import read_corenlp
from altlexdb.readers.files import Paths, find_files
from altlexdb.store.connection import Database


def ingest_conllu(paths: Paths, corpus: str, *, language: str = "en", db: Database = None) -> pl.DataFrame:
    """Add CoNLL-U files to a corpus, keeping their tokens and dependencies."""
    files = find_files(paths, (".conllu", ".conll"))
    documents = (document for file in files for document in read_conllu(file, language))
    return ingest_documents(documents, corpus, parse=False, db=db)


def ingest_corenlp(paths: Paths, corpus: str, *, db: Database = None) -> pl.DataFrame:
    """Add CoreNLP's JSON output to a corpus, keeping its tokens, dependencies and trees."""
    return ingest_documents(map(read_corenlp, find_files(paths, (".json",))), corpus, parse=False, db=db)
