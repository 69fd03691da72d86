"""Bring a file up to this package's schema and views, in one transaction."""

import re

import duckdb

from altlexdb.progress import log
from altlexdb.store import versions
from altlexdb.store.definitions import definitions
from altlexdb.store.quoting import identifier, literal

_TABLE = re.compile(r"((?:^--.*\n)+)create table (\w+) \(\n((?:.*\n)+?)\);", re.M)
_COLUMN = re.compile(r'^    "?(\w+)"? .*?-- (.*)$', re.M)

# Views rename these columns of the documents table, so they have no comment to inherit.
_COMMON_COLUMNS = {"document": "The document's name.", "sentence": "The sentence's text."}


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
    for name in ours:
        con.execute(f"drop view if exists {name}; drop macro table if exists {name}; drop macro if exists {name}")
    for view in definitions().values():
        con.execute(f"{view.sql}\n;comment on {view.kind} {view.name} is {literal(view.comment)}")


def _comment_columns(con: duckdb.DuckDBPyConnection) -> None:
    """Give each view's column its own comment, or that of the same column in the first input that has it."""
    known: dict[str, dict[str, str]] = {}
    for relation, column, comment in con.execute(
        "select table_name, column_name, comment from duckdb_columns() where not internal and schema_name = 'main'"
    ).fetchall():
        known.setdefault(relation, {})[column] = comment or ""
    statements = []
    for view in definitions().values():
        comments = dict(_COMMON_COLUMNS)
        for source in reversed(view.references):
            comments |= {column: text for column, text in known.get(source, {}).items() if text}
        comments |= view.column_comments
        if view.kind == "view":
            comments = {column: comments[column] for column in known[view.name] if column in comments}
            statements += [_column_comment(view.name, column, text) for column, text in comments.items()]
        known[view.name] = comments
    con.execute("\n".join(statements))


def _column_comment(relation: str, column: str, text: str) -> str:
    return f"comment on column {relation}.{identifier(column)} is {literal(text.strip())};"
