"""Write the sentences that rows refer to as CoNLL-U."""

from pathlib import Path

import duckdb

from altlexdb.errors import AltlexError
from altlexdb.store.connection import Connection
from altlexdb.store.rows import scalar


def choose_sentences(con: Connection, rows: duckdb.DuckDBPyRelation) -> None:
    """Fill the temporary table `chosen_sentences` with the ids of the sentences or documents in the rows."""
    key = next((column for column in ("sentence_id", "document_id") if column in rows.columns), None)
    if key is None:
        raise AltlexError("this format needs a corpus's name, or rows with a sentence_id or document_id column")
    rows.query(
        "chosen",
        f"create temp table chosen_sentences as select sentence_id from sentences semi join chosen using ({key})",
    )
    if not scalar(con, "select count(*) from chosen_sentences"):
        raise AltlexError("there are no parsed sentences to export; run `altlexdb parse CORPUS` first")


def write(con: Connection, rows: duckdb.DuckDBPyRelation, path: Path) -> None:
    choose_sentences(con, rows)
    blocks = con.sql("select block from conllu_sentences('chosen_sentences') order by document_id, position")
    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(f"{block}\n\n" for (block,) in blocks.iter_rows())
