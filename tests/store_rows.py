"""What a store holds, in a form that two stores can be compared by."""

import duckdb

from altlexdb.store.versions import table_names

_INTERNAL = ("_id", "_at", "fingerprint", "cached", "origin")


def _rows(con, name, ignored):
    columns = [f'"{column}"' for column in con.sql(f"from {name}").columns if not column.endswith(ignored)]
    # Sums of floats differ in their last digits with the order of rows.
    rows = con.sql(f"select {', '.join(columns) or 1} from {name}").fetchall()
    return sorted(repr([round(v, 6) if isinstance(v, float) else v for v in row]) for row in rows)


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
