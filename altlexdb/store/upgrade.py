"""Bring a file up to this package's schema and views, in one transaction."""

import re

import duckdb

from altlexdb.progress import log
from altlexdb.store import versions
from altlexdb.store.definitions import column_comments, definitions
from altlexdb.store.quoting import identifier, literal

_TABLE = re.compile(r"((?:^--.*\n)+)create table (\w+) \(\n((?:.*\n)+?)\);", re.M)
_COLUMN = re.compile(r'^    "?(\w+)"? .*?-- (.*)$', re.M)


def upgrade(con: duckdb.DuckDBPyConnection, state: versions.State | None) -> None:
    con.begin()
    for number, path in versions.migrations().items():
        if state is None or number > state.format_version:
            _migrate(con, path.read_text("utf-8"))
    _install_views(con)
    _comment_columns(con)
    version, digest = versions.package_state()
    names = ", ".join(map(literal, definitions()))
    con.execute(f"update altlexdb_store set format_version = {version}, sql_digest = '{digest}', views = [{names}]")
    con.commit()


def _migrate(con: duckdb.DuckDBPyConnection, ddl: str) -> None:
    """Run a schema file, and store the comments above its tables and beside their columns."""
    statements = [ddl]
    for header, table, body in _TABLE.findall(ddl):
        comment = " ".join(line.removeprefix("--").strip() for line in header.splitlines())
        statements.append(f"comment on table {table} is {literal(comment)};")
        statements += [_column_comment(table, column, text) for column, text in _COLUMN.findall(body)]
    con.execute("\n".join(statements))


def _install_views(con: duckdb.DuckDBPyConnection) -> None:
    """Replace the views and macros that altlexdb installed, and no others."""
    ours = set(con.execute("select views from altlexdb_store").fetchall()[0][0])
    present = con.execute(
        """
        select view_name, 'view' from duckdb_views() where not internal and schema_name = 'main'
        union
        select table_name, 'table' from duckdb_tables() where schema_name = 'main'
        """
    ).fetchall()
    for name, kind in present:
        if name in definitions() and name not in ours:
            con.execute(f"alter {kind} {name} rename to user_{name}")
            log.warning("altlexdb now has a view named %s, so your %s is now user_%s", name, kind, name)
    for name in map(identifier, ours):
        con.execute(f"drop view if exists {name}; drop macro table if exists {name}; drop macro if exists {name}")
    for view in definitions().values():
        con.execute(f"{view.sql}\n;comment on {view.kind} {identifier(view.name)} is {literal(view.comment)}")


def _comment_columns(con: duckdb.DuckDBPyConnection) -> None:
    comments = column_comments(con)
    views = [name for name, view in definitions().items() if view.kind == "view"]
    con.execute("\n".join(_column_comment(view, *column) for view in views for column in comments[view].items()))


def _column_comment(relation: str, column: str, text: str) -> str:
    return f"comment on column {relation}.{identifier(column)} is {literal(text.strip())};"
