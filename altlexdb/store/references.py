"""Follow `table_references`, which stands in for foreign keys, to delete rows with all that hangs on them."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from altlexdb.store.connection import Connection
from altlexdb.store.rows import scalar


class Reference(NamedTuple):
    child_table: str
    child_column: str
    parent_table: str
    parent_column: str
    human_rows: str | None


def read_references(con: Connection) -> list[Reference]:
    return [Reference(*row) for row in con.execute("from table_references").fetchall()]


def _children(references: list[Reference], table: str, condition: str) -> Iterator[tuple[Reference, str]]:
    """Each reference to a table, with the condition that picks the children of the chosen rows."""
    for link in references:
        if link.parent_table == table and link.child_table != table:
            yield link, f"{link.child_column} in (select {link.parent_column} from {table} where {condition})"


def _any(con: Connection, table: str, condition: str) -> bool:
    return bool(scalar(con, f"select true from {table} where {condition} limit 1"))


def delete_rows(con: Connection, table: str, condition: str) -> None:
    """Delete the rows that meet a SQL condition, and every row that refers to them."""
    if _any(con, table, condition):
        for link, children in _children(read_references(con), table, condition):
            delete_rows(con, link.child_table, children)
        con.execute(f"delete from {table} where {condition}")


def delete_derived_rows(con: Connection, table: str, condition: str) -> None:
    """Delete what refers to the chosen rows, but keep those rows and all human annotations."""
    for link, children in _children(read_references(con), table, condition):
        delete_rows(con, link.child_table, f"{children} and not ({link.human_rows or 'false'})")


def human_rows(con: Connection, table: str, condition: str, ignore: Collection[str] = ()) -> dict[str, int]:
    """How many human annotations, by table, `delete_rows` would take with it."""
    counts: dict[str, int] = {}
    for link, children in _children(read_references(con), table, condition):
        if link.child_table in ignore or not _any(con, link.child_table, children):
            continue
        counts |= human_rows(con, link.child_table, children, ignore)
        if link.human_rows:
            query = f"select count(*) from {link.child_table} where {children} and ({link.human_rows})"
            counts[link.child_table] = max(counts.get(link.child_table, 0), scalar(con, query))
    return {name: count for name, count in counts.items() if count}
