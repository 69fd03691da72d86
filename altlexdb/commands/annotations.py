"""Commands that read annotations. Each has exactly the parameters of its function."""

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
Answer = Annotated[str | None, Option("--answer", help="The question to read, if there are several.")]
Text = Annotated[str | None, Option("--text", help="The column or field that holds the text.")]
Name = Annotated[
    str | None, Option("--name", help="The column or field that names a document. Default: the tool's id.")
]
EachChoice = Annotated[bool, Option("--each-choice", help="Make each checkbox an item, answered yes or no.")]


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
    altlexdb.ingest_brat(**locals())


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
    altlexdb.ingest_spans(**locals())


def judgments(paths: InputPaths, corpus: Corpus, expert: Expert = False, worker: Worker = None, db: Db = None) -> None:
    """Tables of item, worker and label."""
    altlexdb.ingest_judgments(**locals())


def mturk(
    paths: InputPaths,
    corpus: Corpus,
    expert: Expert = False,
    answer: Answer = None,
    text: Text = None,
    name: Name = None,
    each_choice: EachChoice = False,
    offsets: Offsets = None,
    parse: Parse = False,
    language: Language = None,
    db: Db = None,
) -> None:
    """Mechanical Turk batch results, with spans or choices."""
    altlexdb.ingest_mturk(**locals())


def crowdflower(
    paths: InputPaths,
    corpus: Corpus,
    expert: Expert = False,
    answer: Answer = None,
    text: Text = None,
    name: Name = None,
    each_choice: EachChoice = False,
    parse: Parse = False,
    language: Language = None,
    db: Db = None,
) -> None:
    """CrowdFlower, Figure Eight and Appen full reports."""
    altlexdb.ingest_crowdflower(**locals())


def labelstudio(
    paths: InputPaths,
    corpus: Corpus,
    expert: Expert = False,
    answer: Answer = None,
    text: Text = None,
    name: Name = None,
    offsets: Offsets = None,
    parse: Parse = False,
    language: Language = None,
    db: Db = None,
) -> None:
    """Label Studio exports, as JSON, JSON-MIN, CSV or TSV."""
    altlexdb.ingest_labelstudio(**locals())


def doccano(
    paths: InputPaths,
    corpus: Corpus,
    expert: Expert = False,
    worker: Worker = None,
    name: Name = None,
    confirmed: Annotated[
        bool, Option("--confirmed", help="Only approved documents were exported, so all were read.")
    ] = False,
    offsets: Offsets = None,
    parse: Parse = False,
    language: Language = None,
    db: Db = None,
) -> None:
    """doccano exports, as JSONL or a zip file of them."""
    altlexdb.ingest_doccano(**locals())
