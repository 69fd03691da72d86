"""Derive the lexicons again from nltk's data."""

from pathlib import Path

import polars as pl

from altlexdb.errors import AltlexError
from altlexdb.exports.destination import replacing
from altlexdb.lexicons import derive
from altlexdb.lexicons.tables import LEXICONS, install_lexicons, shipped_lexicon
from altlexdb.progress import log
from altlexdb.readers.files import StrPath
from altlexdb.store.connection import PATIENT_WAIT, Connection, Database, writing
from altlexdb.store.references import delete_rows
from altlexdb.store.rows import insert

NLTK_PACKAGES = "framenet_v17 wordnet omw-1.4 verbnet"
DERIVERS = {
    "framenet_counts": derive.framenet_counts,
    "wordnet_categories": derive.wordnet_categories,
    "verbnet_classes": derive.verbnet_classes,
}
_PREDICTIONS = ("evaluations", "label_predictions", "detections", "candidates", "relations")


def rebuild_lexicons(output: StrPath | None = None, *, db: Database = None) -> pl.DataFrame:
    """Derive the lexicon tables through nltk, into the store or as Parquet files in the folder `output`.

    Returns each table's size, and whether it equals the shipped one.
    """
    tables = {}
    for name, deriver in DERIVERS.items():
        log.info("deriving %s", name)
        try:
            rows = deriver()
        except LookupError as error:
            raise AltlexError(
                f"nltk cannot read its data; get it with `python -m nltk.downloader {NLTK_PACKAGES}`. "
                f"Only this command needs it. nltk says:{error}"
            ) from error
        tables[name] = rows.sort(rows.columns)
    summary = [(name, rows.height, _same(rows, shipped_lexicon(name))) for name, rows in tables.items()]
    if output is None:
        with writing(db, PATIENT_WAIT) as con:
            _replace(con, tables)
    else:
        for name, rows in tables.items():
            with replacing(Path(output, f"{name}.parquet"), db) as path:
                rows.write_parquet(path, compression_level=19)
    return pl.DataFrame(summary, ["lexicon", "rows", "same_as_shipped"], orient="row")


def _same(one: pl.DataFrame, other: pl.DataFrame) -> bool:
    return sorted(one.rows()) == sorted(other.rows())


def _replace(con: Connection, tables: dict[str, pl.DataFrame]) -> None:
    install_lexicons(con)
    changed = [name for name in LEXICONS if not _same(tables[name], con.table(name).pl())]
    for name in changed:
        con.execute(f"delete from {name}")
        insert(con, name, tables[name])
    if changed:
        for table in _PREDICTIONS:
            delete_rows(con, table, "model in (select model from model_weights)")
        log.warning("the lexicons changed, so linear models' predictions and scores were removed; train them again")
