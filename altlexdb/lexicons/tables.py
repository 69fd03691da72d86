"""The lexicon tables in the store: the shipped ones, or ones rebuilt from nltk's data."""

import polars as pl

from altlexdb.locations import DATA
from altlexdb.store.connection import Connection
from altlexdb.store.rows import insert, scalar

LEXICONS = ("framenet_counts", "wordnet_categories", "verbnet_classes")


def shipped_lexicon(name: str) -> pl.DataFrame:
    return pl.read_parquet((DATA / "lexicons" / f"{name}.parquet").read_bytes())


def install_lexicons(con: Connection) -> None:
    """Fill the empty lexicon tables. A store that uses no linear model never carries them."""
    for name in LEXICONS:
        if not scalar(con, f"select count(*) from {name}"):
            insert(con, name, shipped_lexicon(name))
