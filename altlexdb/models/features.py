"""The rows of `connective_features` as a sparse matrix."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy import sparse

from altlexdb.errors import AltlexError
from altlexdb.models.linear import numbered
from altlexdb.store.connection import Connection
from altlexdb.store.rows import registered

GROUPS = ("conn", "kld", "framenet", "wordnet", "verbnet", "inter")
_BATCH = 20_000
_PAPER_NAMES = {"ls": ("framenet", "wordnet", "verbnet"), "ls-inter": ("inter",), "all": GROUPS}


def feature_groups(names: str | Iterable[str]) -> list[str]:
    """The groups that names such as "kld,ls" stand for."""
    listed = (names if isinstance(names, str) else ",".join(names)).replace(",", " ").replace("+", " ")
    chosen = {group for name in listed.lower().replace("_", "-").split() for group in _PAPER_NAMES.get(name, [name])}
    if not chosen or not chosen <= set(GROUPS):
        unknown = min(chosen - set(GROUPS), default="")
        known = ", ".join([*GROUPS, *_PAPER_NAMES])
        raise AltlexError(f"there is no feature group named {unknown!r}; choose from: {known}")
    return [group for group in GROUPS if group in chosen]


@dataclass(frozen=True)
class Features:
    values: sparse.csr_matrix  # a row for each span
    names: pl.DataFrame  # feature_group and feature, a row for each column

    def only(self, groups: Iterable[str]) -> "Features":
        wanted = self.names["feature_group"].is_in(list(groups))
        return Features(self.values[:, wanted.to_numpy()], self.names.filter(wanted))


def read_features(con: Connection, spans: pl.DataFrame, phrases: pl.DataFrame) -> Features:
    """Each span reads the phrases of its own `model`. Columns are in name order, so that a seed fixes the fit."""
    batches = numbered(spans).with_columns(spans["model"]).iter_slices(_BATCH)
    rows = pl.concat(_feature_rows(con, batch, phrases) for batch in batches)
    names = rows.select("feature_group", "feature").unique().sort(pl.col("feature").cast(pl.String))
    codes = names["feature"].to_physical().to_numpy()
    columns = np.zeros(codes.max() + 1, np.int32)
    columns[codes] = np.arange(len(codes))
    places = (rows["span_id"].to_numpy(), columns[rows["feature"].to_physical().to_numpy()])
    values = sparse.csr_matrix((rows["value"].to_numpy(), places), (spans.height, names.height), np.float32)
    return Features(values, names.cast(pl.String))


def _feature_rows(con: Connection, spans: pl.DataFrame, phrases: pl.DataFrame) -> pl.DataFrame:
    with registered(con, given_spans=spans, given_phrases=phrases):
        rows = con.sql("from connective_features('given_spans', 'given_phrases')").pl()
    # Millions of rows repeat a few thousand names.
    return rows.cast({"feature_group": pl.Categorical, "feature": pl.Categorical, "value": pl.Float32})
