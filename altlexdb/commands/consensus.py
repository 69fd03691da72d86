"""The command that infers consensus."""

from typing import Annotated, Literal

from typer import Option

import altlexdb
from altlexdb.commands.options import CorpusName, Db, Format
from altlexdb.commands.output import show


def aggregate(
    corpus: CorpusName,
    method: Annotated[
        Literal["stacked", "dawid-skene", "majority", "n-match"],
        Option(help="stacked learns each worker's reliability and habits, and what the wording adds."),
    ] = "stacked",
    n: Annotated[int, Option("--n", help="How many votes n-match needs.")] = 2,
    format: Format = "table",
    db: Db = None,
) -> None:
    """Infer consensus_spans and consensus_labels from the crowd's work, without expert labels."""
    show(altlexdb.aggregate(corpus, method=method, n=n, db=db), format)
