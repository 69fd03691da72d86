"""Commands that run a crowd campaign."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, BadParameter, Option

import altlexdb
from altlexdb.commands.options import Corpus, Db, Format
from altlexdb.commands.output import show

Name = Annotated[str, Argument(metavar="NAME", help="The campaign's name.")]


def create(
    name: Name,
    corpus: Corpus,
    label: Annotated[
        list[str] | None,
        Option(help="A label to collect; repeatable. Default: the experts' labels, else PRO, SUP, PRO_BY and SUP_BY."),
    ] = None,
    kind: Annotated[Literal["spans", "connectives"], Option(help="Mark spans, or judge connectives.")] = "spans",
    question: Annotated[
        list[str] | None,
        Option(metavar="LABEL=TEXT", help="How to ask for a label; {title} stands for the document's title."),
    ] = None,
    instructions: Annotated[str | None, Option(help="What to tell workers, as plain text.")] = None,
    workers: Annotated[int, Option(help="Accepted answers that each task needs.")] = 10,
    set_size: Annotated[int, Option(help="Tasks in a set, with its test question.")] = 10,
    threshold: Annotated[
        float | None, Option(help="The lowest passing score. Default: 0.3 for spans, 0.7 for connectives.")
    ] = None,
    tests_from: Annotated[
        str | None, Option(metavar="CORPUS", help="Take test questions from this corpus as well.")
    ] = None,
    passing_code: Annotated[str | None, Option(help="Give every passing set this one code.")] = None,
    idle_minutes: Annotated[float, Option(help="When an untouched set returns to the pool.")] = 60,
    sample: Annotated[int, Option(help="Connectives to judge, half of them predicted causal.")] = 600,
    seed: Annotated[int, Option(help="The seed of that sample.")] = 0,
    quiz: Annotated[Path | None, Option(help="A table of quiz questions: sentence and answer.")] = None,
    into: Annotated[
        str | None, Option(metavar="CORPUS", help="The new corpus for judged connectives. Default: NAME.")
    ] = None,
    format: Format = "table",
    db: Db = None,
) -> None:
    """Define a campaign over a corpus."""
    questions = {key: text for key, _, text in (given.partition("=") for given in question or ())}
    if not all(map(str.strip, questions.values())):
        raise BadParameter("write it as LABEL=TEXT", param_hint="--question")
    summary = altlexdb.create_campaign(
        name,
        corpus,
        label or (),
        kind=kind,
        questions=questions,
        instructions=instructions,
        workers=workers,
        set_size=set_size,
        threshold=threshold,
        tests_from=tests_from,
        passing_code=passing_code,
        idle_minutes=idle_minutes,
        sample=sample,
        seed=seed,
        quiz=quiz,
        into=into,
        db=db,
    )
    show(summary, format)


def serve(
    name: Name,
    port: Annotated[int, Option(help="The port to listen on; 0 picks a free one.")] = 8000,
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    db: Db = None,
) -> None:
    """Serve a campaign's page to workers."""
    show(altlexdb.serve_campaign(name, port=port, host=host, db=db))


def status(name: Name, format: Format = "table", db: Db = None) -> None:
    """Show progress, pass rate, agreement and time per task."""
    show(altlexdb.campaign_status(name, db=db), format)


def grade(
    name: Name,
    file: Annotated[Path, Argument(help="The service's results, with a column of codes.")],
    output: Annotated[
        Path | None, Option("--output", "-o", help="Also write the file with Approve and Reject filled in.")
    ] = None,
    code_column: Annotated[str | None, Option(help="The column of codes, if it is not found.")] = None,
    worker_column: Annotated[str | None, Option(help="The column of workers' ids, if it is not found.")] = None,
    format: Format = "table",
    db: Db = None,
) -> None:
    """Approve or reject each row of a results file."""
    verdicts = altlexdb.grade_campaign(
        name, file, output=output, code_column=code_column, worker_column=worker_column, db=db
    )
    show(verdicts, format)


def drop(
    name: Name,
    yes: Annotated[bool, Option("--yes", help="Drop it although workers have begun.")] = False,
    db: Db = None,
) -> None:
    """Remove a campaign, but keep its annotations."""
    altlexdb.drop_campaign(name, yes=yes, db=db)
