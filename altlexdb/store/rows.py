"""Bulk writes, ids and look-ups that every stage needs."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from altlexdb.errors import AltlexError
from altlexdb.store.connection import Connection

if TYPE_CHECKING:
    import polars as pl


@contextmanager
def registered(con: Connection, **frames: pl.DataFrame) -> Iterator[None]:
    """Let queries read frames by name, through Arrow."""
    for name, frame in frames.items():
        con.register(name, frame.to_arrow())
    yield
    for name in frames:
        con.unregister(name)


def insert(con: Connection, table: str, frame: pl.DataFrame) -> None:
    """Append a frame's rows, matching columns by name."""
    if frame.height:
        with registered(con, inserted_rows=frame):
            con.execute(f"insert into {table} by name from inserted_rows")


def scalar(con: Connection, query: str, parameters: object = None) -> Any:
    """The first value of the first row, or None."""
    rows = con.execute(query, parameters).fetchall()
    return rows[0][0] if rows else None


def reserve_ids(con: Connection, column: str, count: int) -> int:
    """The first of `count` new ids for a column. An id is never used twice, even after a delete."""
    first = scalar(con, "select next_id from id_counters where id_column = ?", [column])
    if first is None:
        first = 1
        con.execute("insert into id_counters values (?, 1)", [column])
    con.execute("update id_counters set next_id = ? where id_column = ?", [first + count, column])
    return int(first)


def require_corpus(con: Connection, corpus: str) -> None:
    """Refuse a name that no corpus has."""
    if not scalar(con, "select count(*) from corpora where corpus = ?", [corpus]):
        known = scalar(con, "select string_agg(corpus, ', ' order by corpus) from corpora")
        raise AltlexError(f"there is no corpus named {corpus!r}; the store has: {known or 'none yet'}")


def add_corpus(con: Connection, corpus: str) -> None:
    """Make sure that a corpus exists."""
    if not corpus.strip():
        raise AltlexError("a corpus needs a name")
    con.execute("insert into corpora select $1 where $1 not in (select corpus from corpora)", [corpus])
