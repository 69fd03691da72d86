"""Commands that read annotations."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

import altlexdb
from altlexdb.commands.options import Corpus, Db, InputPaths, Parse

Expert = Annotated[bool, Option("--expert", help="These are reference answers, to keep apart from the crowd's.")]
Worker = Annotated[str | None, Option("--worker", help="Whose work this is, where the input does not say.")]
Offsets = Annotated[
    str | None,
    Option("--offsets", help="How the input counts: code-points, or any of utf16, lf, crlf, html and bom joined by +."),
]
Language = Annotated[str | None, Option("--language", help="en or ja. Default: ja for texts in kana, else en.")]


def brat(
    paths: Annotated[list[Path], Argument(metavar="PATH...", help="Folders, zip or tar archives, or .ann files.")],
    corpus: Corpus,
    expert: Expert = False,
    worker: Worker = None,
    layout: Annotated[
        Literal["annotators", "collection", "paper"] | None,
        Option(help="What the folders are. Default: annotators if they share documents."),
    ] = None,
    offsets: Offsets = None,
    parse: Parse = False,
    language: Language = None,
    db: Db = None,
) -> None:
    """brat projects: texts, spans, relations, events, attributes and notes."""
    altlexdb.ingest_brat(
        paths,
        corpus,
        expert=expert,
        worker=worker,
        layout=layout,
        offsets=offsets,
        parse=parse,
        language=language,
        db=db,
    )


def spans(
    paths: InputPaths,
    corpus: Corpus,
    expert: Expert = False,
    worker: Worker = None,
    offsets: Offsets = None,
    replace: Annotated[bool, Option("--replace", help="Drop these workers' earlier spans on these documents.")] = False,
    db: Db = None,
) -> None:
    """Tables of document, worker, label, start and end."""
    altlexdb.ingest_spans(paths, corpus, expert=expert, worker=worker, offsets=offsets, replace=replace, db=db)


def judgments(paths: InputPaths, corpus: Corpus, expert: Expert = False, worker: Worker = None, db: Db = None) -> None:
    """Tables of item, worker and label."""
    altlexdb.ingest_judgments(paths, corpus, expert=expert, worker=worker, db=db)
