"""The main job."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import altlexdb
from altlexdb.commands.options import Cluster, Db, Format, Raw
from altlexdb.commands.output import show

BRIEF = ("document", "cause", "connective", "effect", "polarity", "negated", "hedged", "probability")


def detect(
    paths: Annotated[
        list[Path] | None, Argument(metavar="PATH", help="Files, folders or zip files; - is standard input.")
    ] = None,
    corpus: Annotated[
        str | None, Option("--corpus", help="The corpus to add the paths to (default: default), or else to read.")
    ] = None,
    model: Annotated[
        str | None, Option("--model", help="encoder (the default), linear, or one that you trained.")
    ] = None,
    format: Format = "table",
    raw: Raw = False,
    cluster: Cluster = None,
    db: Db = None,
) -> None:
    """Ingest and parse text, and print its causal relations."""
    show(altlexdb.detect(paths, corpus, model=model, cluster=cluster, db=db), format, brief=BRIEF, raw=raw)
