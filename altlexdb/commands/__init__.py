"""The command line. A command parses its options, calls the Python function, and prints."""

import importlib
import logging
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from altlexdb import __version__
from altlexdb.commands.options import Db
from altlexdb.errors import AltlexError

# Each command, and its module and function in this package.
COMMANDS = {
    "demo": "demo.demo",
    "detect": "detect.detect",
    "align words": "mining.words",
    "ingest text": "ingest.text",
    "ingest conllu": "ingest.conllu",
    "ingest corenlp": "ingest.corenlp",
    "ingest wikipedia": "wikipedia.ingest",
    "ingest altlex": "ingest.altlex",
    "ingest pairs": "ingest.pairs",
    "ingest trees": "mining.trees",
    "mine": "mining.mine",
    "constituents": "mining.constituents",
    "ingest brat": "annotations.brat",
    "ingest spans": "annotations.spans",
    "ingest judgments": "annotations.judgments",
    "ingest bundle": "ingest.bundle",
    "ingest mturk": "annotations.mturk",
    "ingest crowdflower": "annotations.crowdflower",
    "ingest labelstudio": "annotations.labelstudio",
    "ingest doccano": "annotations.doccano",
    "parse": "ingest.parse",
    "graph": "graph.graph",
    "train connectives": "classifier.train",
    "train tagger": "tagger.train",
    "tag": "tagger.tag",
    "evaluate": "classifier.evaluate",
    "reproduce": "classifier.reproduce",
    "lexicons": "classifier.lexicons",
    "crowd aggregate": "consensus.aggregate",
    "align sentences": "wikipedia.align",
    "align tune": "wikipedia.tune",
    "crowd create": "campaigns.create",
    "crowd serve": "campaigns.serve",
    "crowd status": "campaigns.status",
    "crowd grade": "campaigns.grade",
    "crowd drop": "campaigns.drop",
    "sql": "store.sql",
    "find": "search.find",
    "report": "report.report",
    "describe": "store.describe",
    "export": "store.export",
    "check": "store.check",
    "drop": "store.drop",
}
GROUPS = {
    "ingest": "Read files into a corpus.",
    "align": "Find paraphrases, and link their words.",
    "train": "Fit a model.",
    "crowd": "Run annotation campaigns and infer consensus.",
}

# Plain help keeps rich, which is slow to import, out of start-up.
_STYLE: dict[str, Any] = {
    "rich_markup_mode": None,
    "pretty_exceptions_enable": False,
    "no_args_is_help": True,
}


def build_app(arguments: Sequence[str] = ()) -> typer.Typer:
    """The typer app. To start quickly, it has only the command that the arguments begin with, if any."""
    app = typer.Typer(add_completion=False, context_settings={"help_option_names": ["-h", "--help"]}, **_STYLE)
    app.callback()(_root)
    groups: dict[str, typer.Typer] = {"": app}
    words = list(arguments[2:] if arguments[:1] == ["--db"] else arguments)
    chosen = [name for name in COMMANDS if name.split() == words[: name.count(" ") + 1]]
    for name in chosen or COMMANDS:
        group, _, command = name.rpartition(" ")
        if group not in groups:
            groups[group] = typer.Typer(help=GROUPS[group], **_STYLE)
            app.add_typer(groups[group], name=group)
        module, function = COMMANDS[name].split(".")
        # A query that opens with a -- comment is not an option.
        register = groups[group].command(command, context_settings={"ignore_unknown_options": name == "sql"})
        register(getattr(importlib.import_module(f"{__name__}.{module}"), function))
    return app


def _print_version(asked: bool) -> None:
    if asked:
        print("altlexdb", __version__)
        raise typer.Exit


def _root(
    db: Db = None,
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """A corpus store for causal language. Start with `altlexdb demo` or `altlexdb detect FOLDER`."""
    if db:
        os.environ["ALTLEXDB_DB"] = str(db)


def main(arguments: Sequence[str] | None = None) -> None:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    if "ingest" in arguments[:-1]:
        # `ingest FOLDER` is short for `ingest bundle FOLDER`.
        place = arguments.index("ingest") + 1
        if f"ingest {arguments[place]}" not in COMMANDS and Path(arguments[place], "altlexdb.json").is_file():
            arguments.insert(place, "bundle")
    log = logging.getLogger("altlexdb")
    log.handlers, log.propagate = [logging.StreamHandler()], False
    log.setLevel(logging.INFO)
    try:
        build_app(arguments)(arguments, prog_name="altlexdb")
    except (AltlexError, OSError) as error:
        log.error("error: %s", error)
        sys.exit(1)
    except RuntimeError as error:
        # This is how Ctrl-C arrives during a query.
        if "interrupted" not in str(error):
            raise
        sys.exit(130)
