"""Commands for the causal graph."""

from typing import Annotated

from typer import Argument

import altlexdb
from altlexdb.commands.options import Db, Format
from altlexdb.commands.output import show


def graph(
    corpus: Annotated[str | None, Argument(help="The corpus's name. Default: all.")] = None,
    format: Format = "table",
    db: Db = None,
) -> None:
    """Cache the causal graph, so that queries on a large one are fast."""
    show(altlexdb.build_graph(corpus, db=db), format)
