"""Run a user's SQL."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import duckdb

from altlexdb.errors import AltlexError
from altlexdb.store.connection import Database, database_path, plain_errors, reading, writing

if TYPE_CHECKING:
    import polars as pl


def sql(query: str, parameters: object = None, *, write: bool = False, db: Database = None) -> pl.DataFrame:
    """Run SQL on the store, read-only unless `write` is set. `parameters` fill its `?` or `$name` marks."""
    import polars as pl

    with run_query(query, parameters, write=write, db=db) as rows:
        return pl.DataFrame() if rows is None else rows.pl()


@contextmanager
def run_query(
    query: str, parameters: object = None, *, write: bool = False, db: Database = None
) -> Iterator[duckdb.DuckDBPyRelation | None]:
    """The last statement's rows, which can be streamed while the block runs, or None if it has none."""
    if not query.strip():
        raise AltlexError("the query is empty")
    if not (write or db or os.environ.get("ALTLEXDB_DB") or database_path().exists()):
        # No store was named or made, so only a query that needs none can be meant.
        with plain_errors(), duckdb.connect() as con:
            if _needs_no_store(con, query):
                yield con.sql(query, params=parameters)
                return
    with writing(db, transaction=False) if write else reading(db) as con:
        try:
            yield con.sql(query, params=parameters)
        except duckdb.InvalidInputException as error:
            if "read-only mode" not in str(error):
                raise
            raise AltlexError("the store is open read-only; add --write to let this query change it") from error


def _needs_no_store(con: duckdb.DuckDBPyConnection, query: str) -> bool:
    return all(s.type == duckdb.StatementType.SELECT for s in con.extract_statements(query)) and not (
        con.get_table_names(query)
    )
