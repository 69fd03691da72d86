"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

Db = Annotated[
    Path | None,
    Option("--db", help="The store. Default: $ALTLEXDB_DB, else corpus.duckdb.", show_default=False),
]
Format = Annotated[Literal["table", "csv", "tsv", "json", "jsonl"], Option("--format", help="How to print the rows.")]
Corpus = Annotated[str, Option("--corpus", help="The corpus's name.")]
CorpusName = Annotated[str, Argument(metavar="CORPUS", help="The corpus's name.")]
InputPaths = Annotated[list[Path], Argument(metavar="PATH...", help="Files, folders or zip files.")]
Parse = Annotated[bool, Option("--parse/--no-parse", help="Parse the new documents now.")]
Language = Annotated[str, Option("--language", help="The text's language: en or ja.")]
Tokenized = Annotated[bool, Option("--tokenized", help="The text is already split into tokens by spaces.")]
Cluster = Annotated[str | None, Option("--cluster", metavar="ADDRESS", help="Work on this Dask scheduler's workers.")]
Raw = Annotated[bool, Option("--raw", help="In CSV and TSV, put no apostrophe before text that looks like a formula.")]
