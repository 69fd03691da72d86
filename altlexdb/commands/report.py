"""The HTML report."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import altlexdb
from altlexdb.commands.options import Db
from altlexdb.progress import log


def report(
    file: Annotated[Path, Argument(help="The HTML file to write.")],
    corpus: Annotated[str | None, Option("--corpus", help="Report on this corpus alone.")] = None,
    db: Db = None,
) -> None:
    """Write one HTML page of charts and highlighted text, which works offline."""
    figures = altlexdb.report(file, corpus, db=db)
    log.info("wrote %s, figures %d", file, figures.height)
