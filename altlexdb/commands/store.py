"""Commands that use and look after the store."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Exit, Option, confirm

import altlexdb
from altlexdb.commands.options import CorpusName, Db, Format, Raw
from altlexdb.commands.output import show
from altlexdb.progress import log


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

    with run_query(
        sys.stdin.buffer.read().decode("utf-8-sig", "replace") if query == "-" else query, write=write, db=db
    ) as rows:
        if rows is not None:
            show(rows, format, raw=raw)


def describe(
    name: Annotated[str | None, Argument(help="A table, view or macro. Default: list them all.")] = None,
    format: Format = "table",
    db: Db = None,
) -> None:
    """Show what a table, view or macro means, and what it reads."""
    described = altlexdb.describe(name, db=db)
    show(described, format, limit=described.height)


def export(
    source: Annotated[str, Argument(metavar="NAME_OR_QUERY", help="A table, view, macro call, corpus or query.")],
    file: Annotated[Path | None, Argument(help="The file to write. Its suffix chooses the format.")] = None,
    everything: Annotated[
        bool, Option("--all", help="export --all [CORPUS] FOLDER writes every table as Parquet, with a data card.")
    ] = False,
    corpus: Annotated[str | None, Option("--corpus", help="Keep only this corpus's rows.")] = None,
    format: Annotated[str | None, Option("--format", help="The format, if the suffix does not tell.")] = None,
    raw: Raw = False,
    db: Db = None,
) -> None:
    """Write rows to CSV, TSV, JSONL, Parquet, xlsx, CoNLL-U, GraphML and more."""
    if everything:
        altlexdb.export_all(file or source, source if file else corpus, db=db)
    elif file is None:
        raise BadParameter("name the file to write", param_hint="FILE")
    else:
        altlexdb.export(source, file, corpus=corpus, format=format, raw=raw, db=db)
    log.info("wrote %s", file or source)


def check(format: Format = "table", db: Db = None) -> None:
    """Look for broken references, misplaced offsets and leaks. Fails if there is an error."""
    findings = altlexdb.check(db=db)
    if findings.height or format != "table":
        show(findings, format)
    if "error" in findings["severity"]:
        raise Exit(1)
    log.info("the store is consistent")


def drop(
    corpus: CorpusName,
    yes: Annotated[bool, Option("--yes", "-y", help="Do not ask, even if people's annotations go too.")] = False,
    db: Db = None,
) -> None:
    """Delete a corpus and everything derived from it."""
    if not yes:
        confirm(f"Delete the corpus {corpus!r}?", abort=True, err=True)
    log.info("dropped %s, documents %d", *altlexdb.drop(corpus, yes=yes, db=db).row(0))
