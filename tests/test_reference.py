"""The generated reference pages are current, and the core's manual runs."""

import re
import runpy
import shlex
from pathlib import Path

DOCS = Path(__file__).parent.parent / "docs"
reference = runpy.run_path(str(DOCS / "reference.py"))


def test_the_reference_pages_are_current():
    outdated = [page.name for page, text in reference["pages"]().items() if page.read_text("utf-8") != text]
    assert not outdated, "run make docs"


def test_every_command_and_option_has_help():
    for name, command in reference["commands"]():
        assert command.help, name
        assert not [option.name for option in command.params if not (option.help or option.hidden)], name


def test_the_manuals_commands_run(cli, ingest):
    ingest({"a": "Heavy rain caused the floods."}, "notes")
    Path("reports").mkdir()
    Path("reports/march.txt").write_text("The dam failed because of the rain.")
    pages = (DOCS / "formats.md").read_text("utf-8") + (DOCS / "store.md").read_text("utf-8")
    commands = re.findall(r"^altlexdb (.*)", pages, re.M)
    assert commands
    for command in commands:
        assert cli(*shlex.split(command, comments=True)).code == 0, command
