"""Print rows to stdout in the format that the user chose."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import duckdb
    import polars as pl

MAX_TABLE_ROWS = 200


def show(
    rows: pl.DataFrame | duckdb.DuckDBPyRelation,
    format: str = "table",
    *,
    brief: Sequence[str] = (),
    raw: bool = False,
    limit: int = MAX_TABLE_ROWS,
) -> None:
    """Print a frame or a relation. The table format keeps `limit` rows, and the columns that `brief` names."""
    try:
        if format == "table":
            _show_table(rows.select(*brief) if brief else rows, limit)
        else:
            _show_file(rows, format, raw)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader, such as head, has all that it wants. Python must not flush again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(0)


def _show_table(rows: pl.DataFrame | duckdb.DuckDBPyRelation, limit: int) -> None:
    from altlexdb.commands.table import render_table

    shown = list(rows.limit(limit + 1).iter_rows())
    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    print(render_table(rows.columns, shown[:limit], colour))
    if len(shown) > limit:
        print(f"Only the first {limit} rows are shown; --format csv, tsv, json or jsonl prints them all.")


def _show_file(rows: pl.DataFrame | duckdb.DuckDBPyRelation, format: str, raw: bool) -> None:
    import shutil
    import tempfile

    import duckdb

    from altlexdb.exports.tabular import write_rows

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "rows")
        relation = rows if isinstance(rows, duckdb.DuckDBPyRelation) else duckdb.from_arrow(rows.to_arrow())
        write_rows(relation, path, format, raw=raw)
        sys.stdout.flush()
        with path.open("rb") as written:
            shutil.copyfileobj(written, sys.stdout.buffer)
