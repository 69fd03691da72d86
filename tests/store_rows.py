"""What a store holds, in a form that two stores can be compared by."""

import duckdb

from altlexdb.store.versions import table_names

_INTERNAL = ("_id", "_at", "fingerprint", "cached", "origin")


def _steady(value):
    """The order of input rows shows in the last digits of sums, and in lists of records."""
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return sorted(map(repr, value))
    return round(value, 6) if isinstance(value, float) else value


def _rows(con, name, ignored):
    columns = [f'"{column}"' for column in con.sql(f"from {name}").columns if not column.endswith(ignored)]
    rows = con.sql(f"select {', '.join(columns) or 1} from {name}").fetchall()
    return sorted(repr([_steady(value) for value in row]) for row in rows)


def view_rows(path):
    """Every view's rows, ids aside."""
    with duckdb.connect(path, read_only=True) as con:
        views = con.sql("select view_name from duckdb_views() where not internal").fetchall()
        return {view: _rows(con, view, ("_id", "fingerprint", "cached")) for (view,) in views}


def table_rows(path):
    """The rows of every table that has some, ids and times aside."""
    with duckdb.connect(path, read_only=True) as con:
        found = {table: _rows(con, table, _INTERNAL) for table in table_names()}
    return {table: rows for table, rows in found.items() if rows}
