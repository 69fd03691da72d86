"""Write schema.md from the store's COMMENTs, and cli.md from the typer app. Run it with `make docs`."""

import re
import tempfile
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

import typer

from altlexdb.commands import COMMANDS, build_app
from altlexdb.store.connection import Connection, writing
from altlexdb.store.definitions import definitions
from altlexdb.store.describe import list_columns, list_objects
from altlexdb.store.versions import migrations, table_names

_SCHEMA = """# Schema

Every table, view and macro, from the `COMMENT`s in the store. `altlexdb describe NAME` prints the same, and
what reads it. `make docs` writes this page; edit `schema/` and `sql/` instead.

Offsets are Unicode code points into `documents.text`, start inclusive, end exclusive. Call a table macro as
in `from n_match(2)`.
"""

_CLI = """# Commands

`make docs` writes this page from the commands' help. Results go to stdout, and progress and messages to
stderr. The exit status is 1 for an error, 2 for a mistyped command line, and 130 after Ctrl-C.

| Common option | Meaning |
|---|---|
| `--db PATH` | The store. Default: `$ALTLEXDB_DB`, else `corpus.duckdb`. |
| `--format table\\|csv\\|tsv\\|json\\|jsonl` | How a command prints its rows. Only `table` cuts a long result short. |
"""


def schema_page(con: Connection) -> str:
    objects = list_objects(con)
    all_columns = list_columns(con, objects)
    subjects = {view.name: view.subject for view in definitions().values()}
    subjects |= {name: path.stem[4:] for path in migrations().values() for name in table_names([path])}

    def section(name: str) -> str:
        return f"{'Tables' if objects[name][1] == 'table' else 'Views and macros'}: {subjects[name].replace('_', ' ')}"

    names = [*table_names(), *sorted(definitions(), key=lambda name: (subjects[name], name))]
    index, body = ["| Subject | Names |", "|---|---|"], []
    for title, group in groupby(names, section):
        members = list(group)
        index.append(f"| {title} | {', '.join(f'[{name}](#{name})' for name in members)} |")
        body += ["", f"## {title}"]
        for name in members:
            _, _, call, comment = objects[name]
            body += ["", f"### {name}", "", f"{f'`{call}`. ' if call else ''}{_cell(comment)}"]
            if reads := [
                f"[{r}](#{r})" for r in objects if name in definitions() and r in definitions()[name].references
            ]:
                body += ["", f"Reads {', '.join(reads)}."]
            if columns := all_columns.get(name):
                body += ["", "| Column | Type | Meaning |", "|---|---|---|"]
                body += [
                    f"| `{column}` | {_cell(type_).lower()} | {_cell(text)} |" for column, _, type_, text in columns
                ]
    return "\n".join([_SCHEMA, *index, *body, ""])


def commands() -> Iterator[tuple[str, Any]]:
    """Each command's full name and its definition."""
    root = typer.main.get_command(build_app())
    for name in sorted(COMMANDS):
        command: Any = root
        for word in name.split():
            command = command.commands[word]
        yield name, command


def cli_page() -> str:
    index, body = ["| Command | Does |", "|---|---|"], []
    for name, command in commands():
        paragraphs = [_cell(paragraph) for paragraph in command.help.split("\n\n")]
        index.append(f"| [`{name}`](#{name.replace(' ', '-')}) | {paragraphs[0]} |")
        context = typer.Context(command)
        usage = " ".join(["altlexdb", name, *command.collect_usage_pieces(context)]).replace("{", "").replace("}", "")
        body += ["", f"## {name}", "", "```", usage, "```", "", "\n\n".join(paragraphs)]
        records = [record for p in command.params if p.name != "db" and (record := p.get_help_record(context))]
        if records:
            body += ["", "| Argument or option | Meaning |", "|---|---|"]
            body += [f"| `{_cell(flag, '[|]')}` | {_cell(text)} |" for flag, text in records]
    return "\n".join([_CLI, *index, *body, ""])


def _cell(text: str | None, special: str = "[|<*]") -> str:
    """Text on one line, with Markdown's special characters escaped."""
    return re.sub(special, r"\\\g<0>", " ".join((text or "").split()))


def pages() -> dict[Path, str]:
    with tempfile.TemporaryDirectory() as folder, writing(Path(folder, "empty.duckdb"), transaction=False) as con:
        return {Path(__file__).with_name("schema.md"): schema_page(con), Path(__file__).with_name("cli.md"): cli_page()}


if __name__ == "__main__":
    for page, text in pages().items():
        page.write_text(text, "utf-8", newline="\n")
