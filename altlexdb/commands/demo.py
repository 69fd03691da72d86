"""A first look."""

import logging
import shlex

import altlexdb
from altlexdb.commands.options import Db
from altlexdb.commands.output import show
from altlexdb.progress import log

_NEXT = [
    ("Charts and highlighted text", "report demo.html"),
    ("Ask in SQL", '''sql "from causes_of('cholera')"'''),
    ("Search for a pattern", """find '[lemma="lead"] "to" [pos="NOUN"]'"""),
    ("List the tables and views", "describe"),
]


def demo(db: Db = None) -> None:
    """Run every stage on the bundled sample, and show what each finds."""
    log.info("Running every stage on the sample, which is model-written.")
    log.setLevel(logging.WARNING)
    stages = altlexdb.demo(db=db)
    store = stages["store"][0]
    for command, title, query, _ in stages.iter_rows():
        print(f"\n{title} (altlexdb {command})\n")
        show(altlexdb.sql(query, db=store))
    option = "" if store == "corpus.duckdb" else f" --db {shlex.quote(store)}"
    print(f"\nAll of it is in {store}, in corpora named demo_*. Try next:\n")
    for purpose, command in _NEXT:
        print(f"  {purpose:<29}altlexdb {command}{option}")
    print(f"  {'Your own text':<29}altlexdb detect FOLDER --db mine.duckdb")
