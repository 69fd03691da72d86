"""What the store holds, from its comments and from what each view reads."""

import difflib
import re
from contextlib import suppress
from typing import Any

import duckdb
import polars as pl
from sqlglot.errors import SqlglotError

from altlexdb.errors import AltlexError
from altlexdb.store.connection import Connection, Database, reading
from altlexdb.store.definitions import column_comments, definitions, references

_OBJECTS = """
select table_name as name, 'table' as kind, null as type, comment from duckdb_tables() where not internal
union all
select view_name, 'view', null, comment from duckdb_views() where not internal
union all
select function_name, 'macro', format('{}({})', function_name, array_to_string(parameters, ', ')), comment
from duckdb_functions() where not internal
order by name
"""
_COLUMNS = """
select lower(table_name), column_name, 'column', data_type, comment from duckdb_columns()
where not internal order by column_index
"""
# A name, kind, type and comment.
Row = tuple[Any, ...]
_SCHEMA = dict.fromkeys(["name", "kind", "type", "comment"], pl.String)


def describe(name: str | None = None, *, db: Database = None) -> pl.DataFrame:
    """List every table, view and macro; or give one's columns, what it reads, and what reads it.

    `kind` is table, view, macro, column, reads, or read by.
    """
    with reading(db) as con:
        return _describe(con, name)


def list_objects(con: Connection) -> dict[str, Row]:
    return {row[0].lower(): row for row in con.execute(_OBJECTS).fetchall()}


def list_columns(con: Connection, objects: dict[str, Row]) -> dict[str, list[Row]]:
    """The columns of tables, views and table macros."""
    columns: dict[str, list[Row]] = {}
    for name, *column in con.execute(_COLUMNS).fetchall():
        columns.setdefault(name, []).append(tuple(column))
    comments = column_comments(con)
    for name, macro in definitions().items():
        if name in objects and macro.kind == "macro table":
            call = re.sub(r"\w+(?=[,)])", "null", objects[name][2])
            try:
                types = [row[:2] for row in con.execute(f"describe from {call}").fetchall()]
            except duckdb.Error:
                # It takes a table's name, so only the columns that its header describes are known.
                types = [(column, None) for column in macro.column_comments]
            columns[name] = [(column, "column", type_, comments[name].get(column)) for column, type_ in types]
    return columns


def _describe(con: Connection, name: str | None) -> pl.DataFrame:
    objects = list_objects(con)
    if name is None:
        return pl.DataFrame(list(objects.values()), _SCHEMA, orient="row")
    key = name.lower().partition("(")[0]
    if key not in objects:
        close = "".join(f"; did you mean {match}?" for match in difflib.get_close_matches(key, objects, 1))
        raise AltlexError(f"there is no table, view or macro named {name!r}{close}")
    columns = list_columns(con, {key: objects[key]}).get(key, [])
    inputs = _inputs(con)
    lineage = [(other, "reads") for other in inputs.get(key, ())]
    lineage += [(other, "read by") for other in sorted(inputs) if key in inputs[other]]
    related = [(other, kind, objects[other][1], objects[other][3]) for other, kind in lineage if other in objects]
    return pl.DataFrame([objects[key], *columns, *related], _SCHEMA, orient="row")


def _inputs(con: Connection) -> dict[str, tuple[str, ...]]:
    inputs = {name: definition.references for name, definition in definitions().items()}
    for name, query in con.execute("select lower(view_name), sql from duckdb_views() where not internal").fetchall():
        if name not in inputs:
            # A user's view that sqlglot cannot read simply has no lineage.
            with suppress(SqlglotError):
                inputs[name] = tuple(other for other in references(query) if other.lower() != name)
    return inputs
