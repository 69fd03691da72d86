"""Highlighted documents that display themselves in a notebook."""

from dataclasses import dataclass

import polars as pl

from altlexdb.errors import AltlexError
from altlexdb.reporting.marks import Passage, passages
from altlexdb.reporting.templates import TEMPLATES
from altlexdb.store.connection import Database, reading
from altlexdb.store.query import sql


@dataclass(frozen=True, repr=False)
class Highlighted:
    """Some of `documents` documents, with their marks."""

    passages: list[Passage]
    documents: int

    @property
    def html(self) -> str:
        """A fragment with its own styles and no script."""
        return TEMPLATES.get_template("notebook.html").render(passages=self.passages, documents=self.documents)

    def _repr_html_(self) -> str:
        return self.html

    def __repr__(self) -> str:
        return f"<{len(self.passages)} of {self.documents:,} highlighted documents; .html has the markup>"


def highlight(rows: pl.DataFrame | str, *, limit: int = 10, characters: int = 5000, db: Database = None) -> Highlighted:
    """Show rows, or a query's rows, in the text of their first `limit` documents.

    The rows have `corpus` and `document`, and either the offsets of `causal_relations` or `start_char`
    and `end_char`. A `label` column picks the colours, and a `votes` column their depth.
    """
    rows = sql(rows, db=db) if isinstance(rows, str) else rows
    offsets = ("connective_start", "connective_end") if "connective_start" in rows else ("start_char", "end_char")
    if missing := [column for column in ("corpus", "document", *offsets) if column not in rows]:
        raise AltlexError(f"to be highlighted, the rows also need these columns: {', '.join(missing)}")
    documents = rows.select("corpus", "document").unique(maintain_order=True)
    shown = rows.join(documents.head(limit), on=documents.columns, how="semi", maintain_order="left")
    with reading(db) as con:
        return Highlighted(passages(con, shown, characters), documents.height)
