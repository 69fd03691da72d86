"""Export a table, view, corpus or query to a file."""

import importlib
import re
from pathlib import Path

import duckdb
import polars as pl

from altlexdb.errors import AltlexError
from altlexdb.exports.destination import replacing
from altlexdb.exports.tabular import FORMATS, write_rows
from altlexdb.readers.files import StrPath
from altlexdb.store.connection import Connection, Database, reading
from altlexdb.store.quoting import identifier, literal
from altlexdb.store.rows import require_corpus, scalar

# Formats that DuckDB does not write, each with a module here and its `write(con, rows, path)`.
WRITERS = {
    "brat": "brat.write",
    "iob2": "tagged.write",
    "annotated-jsonl": "annotated.write",
    "altlex": "altlex.write",
    "xlsx": "spreadsheet.write",
    "conllu": "conllu.write",
    "spacy": "docbin.write",
    "graphml": "graph.write_graphml",
    "neo4j": "graph.write_neo4j",
}

_SUFFIXES = {"ndjson": "jsonl"}
_COMPRESSIONS = (".gz", ".zst")


def export(
    source: str,
    path: StrPath,
    *,
    corpus: str | None = None,
    format: str | None = None,
    raw: bool = False,
    db: Database = None,
) -> pl.DataFrame:
    """Write a table, a view, a macro call, a corpus's documents or a query's rows to a file.

    The format follows the file's suffix unless it is given. `corpus` keeps only that corpus's rows.
    """
    path = Path(path)
    compressed = path.suffix.lower() in _COMPRESSIONS
    suffix = (path.with_suffix("") if compressed else path).suffix.lower().lstrip(".")
    kind = format or _SUFFIXES.get(suffix, suffix)
    if kind not in FORMATS and kind not in WRITERS:
        known = ", ".join([*FORMATS, *WRITERS])
        raise AltlexError(f"{path}: {kind!r} is not an export format; choose a suffix or --format from {known}")
    if compressed and (kind in WRITERS or kind == "parquet"):
        raise AltlexError(f"{path}: only CSV, TSV, JSON and JSONL can be written compressed")
    with replacing(path, db) as scratch, reading(db) as con:
        if kind == "altlex" and scalar(con, "select true from corpora where corpus = ?", [source]):
            source, corpus = "distant_labels", source
        rows = _select(con, source, corpus)
        if kind in FORMATS:
            write_rows(rows, scratch, kind, raw=raw)
        else:
            module, function = WRITERS[kind].split(".")
            getattr(importlib.import_module(f"{__package__}.{module}"), function)(con, rows, scratch)
    return pl.DataFrame({"file": str(path), "format": kind})


def _select(con: Connection, source: str, corpus: str | None) -> duckdb.DuckDBPyRelation:
    if corpus is not None and source.lower() == "causal_edges":
        source = "corpus_edges"
    if scalar(con, "select true from information_schema.tables where lower(table_name) = lower(?)", [source]):
        query = f"from {identifier(source)}"
    elif scalar(con, "select true from corpora where corpus = ?", [source]):
        query = f"from documents where corpus = {literal(source)}"
    elif re.fullmatch(r"[\w.-]+", source):
        raise AltlexError(f"there is no table, view or corpus named {source!r}; `altlexdb describe` lists the tables")
    else:
        query = f"from {source}" if re.match(r"(?!select|from|values)\w+\(", source, re.I) else source
    rows = con.sql(query)
    if rows is None:
        raise AltlexError("the statement gives no rows to export")
    return rows if corpus is None else _in_corpus(con, rows, corpus)


def _in_corpus(con: Connection, rows: duckdb.DuckDBPyRelation, corpus: str) -> duckdb.DuckDBPyRelation:
    require_corpus(con, corpus)
    documents = f"select document_id from documents where corpus = {literal(corpus)}"
    conditions = {
        "corpus": f"corpus = {literal(corpus)}",
        "document_id": f"document_id in ({documents})",
        "sentence_id": f"sentence_id in (select sentence_id from sentences where document_id in ({documents}))",
    }
    for column, condition in conditions.items():
        if column in rows.columns:
            return rows.filter(condition)
    raise AltlexError("these rows have no corpus, document_id or sentence_id column to choose a corpus by")
