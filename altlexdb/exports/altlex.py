"""Write distant labels in the training layout that Hidey and McKeown published."""

from pathlib import Path

import duckdb

from altlexdb.errors import AltlexError
from altlexdb.store.connection import Connection
from altlexdb.store.rows import scalar

_COLUMNS = {"corpus", "pair_id", "pair_number", "is_causal"} | {
    f"{side}_{column}" for side in ("source", "target") for column in ("position", "length")
}


def write(con: Connection, rows: duckdb.DuckDBPyRelation, path: Path) -> None:
    """Like the published files, it has no header and no quoting, and its lines end in CRLF."""
    if not _COLUMNS.issubset(rows.columns):
        raise AltlexError("the altlex format needs a mined corpus's name, or whole rows of distant_labels")
    rows.query("chosen", "create temp table chosen_labels as from chosen")
    if not scalar(con, "select count(*) from chosen_labels"):
        raise AltlexError("there are no distant labels to export; run `altlexdb mine CORPUS` first")
    lines = con.sql(
        "select line from training_lines('chosen_labels') "
        "order by corpus, pair_number, source_position, target_position"
    )
    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(f"{line}\r\n" for (line,) in lines.iter_rows())
