"""Commands that use and look after the store."""

import sys
from typing import Annotated

from typer import Argument, Option

from altlexdb.commands.options import Db, Format, Raw
from altlexdb.commands.output import show


def sql(
    query: Annotated[str, Argument(help="DuckDB SQL, or - to read it from stdin.")],
    write: Annotated[bool, Option("--write", help="Let the query change the store.")] = False,
    format: Format = "table",
    raw: Raw = False,
    db: Db = None,
) -> None:
    """Run a query and print its rows."""
    # Streaming the rows, instead of building a frame, spares the import of polars.
    from altlexdb.store.query import run_query

    with run_query(sys.stdin.read() if query == "-" else query, write=write, db=db) as rows:
        if rows is not None:
            show(rows, format, raw=raw)
