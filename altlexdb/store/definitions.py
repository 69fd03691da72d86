"""Read the files in sql/: what each defines, what it reads, and its comments."""

import re
from dataclasses import dataclass
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

import duckdb
import sqlglot
from sqlglot import exp

from altlexdb.store.versions import view_files

_HEAD = re.compile(r'^create or replace (view|macro) "?(\w+)"?\s*(\(.*?\))?\s+as\s+(table\s+)?', re.M | re.S)
# Views rename these columns of the documents table, so they have no comment to inherit.
_COMMON_COLUMNS = {"document": "The document's name.", "sentence": "The sentence's text."}


@dataclass(frozen=True)
class Definition:
    name: str
    kind: str  # as COMMENT ON spells it: view, macro or macro table
    subject: str
    sql: str
    comment: str
    column_comments: dict[str, str]
    references: tuple[str, ...]


def references(query: str) -> tuple[str, ...]:
    """The tables, views and macros that a query names, in order. Built-in functions may be among them."""
    tree = sqlglot.parse_one(query, dialect="duckdb")
    local = {cte.alias for cte in tree.find_all(exp.CTE)}
    names = []
    for node in tree.find_all(exp.Table, exp.Anonymous, bfs=False):
        names.append(node.name)
        if isinstance(node, exp.Anonymous):
            # A macro takes a table's name as a string.
            names += [argument.name for argument in node.expressions if argument.is_string]
    return tuple(dict.fromkeys(name for name in names if name and name not in local))


@cache
def definitions() -> dict[str, Definition]:
    """Every view and macro, each after those that it reads."""
    found = {path.stem: _read(path) for path in view_files()}
    graph = {name: [r for r in found[name].references if r in found and r != name] for name in found}
    return {name: found[name] for name in TopologicalSorter(graph).static_order()}


def column_comments(con: duckdb.DuckDBPyConnection) -> dict[str, dict[str, str]]:
    """Each column's own comment, or that of the same column in the first input that has it.

    The catalog lacks a macro's columns, so a macro has all that it could inherit.
    """
    known: dict[str, dict[str, str]] = {}
    for relation, column, comment in con.execute(
        "select table_name, column_name, comment from duckdb_columns() where not internal and schema_name = 'main'"
    ).fetchall():
        known.setdefault(relation, {})[column] = comment or ""
    for view in definitions().values():
        comments = dict(_COMMON_COLUMNS)
        for source in reversed(view.references):
            comments |= {column: text for column, text in known.get(source, {}).items() if text}
        comments |= view.column_comments
        known[view.name] = {column: comments[column] for column in known.get(view.name, comments) if column in comments}
    return known


def _read(path: Path) -> Definition:
    sql = path.read_text("utf-8")
    head = _HEAD.search(sql)
    if head is None or head[2] != path.stem:
        raise ValueError(f"{path} must create or replace the view or macro {path.stem}")
    header = " ".join(line.removeprefix("--").strip() for line in sql[: head.start()].splitlines())
    comment, *columns = re.split(r"\s@(?=\w+ )", header)
    return Definition(
        name=path.stem,
        kind="macro table" if head[4] else head[1],
        subject=path.parent.name,
        sql=sql,
        comment=comment.strip(),
        column_comments=dict(column.strip().split(" ", 1) for column in columns),
        references=references(sql[head.end() :]),
    )
