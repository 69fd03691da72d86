"""A linear model: weights as rows, applied by SQL."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from altlexdb.models.storage import save_model
from altlexdb.store.connection import Connection
from altlexdb.store.rows import registered

SPAN_COLUMNS = ("sentence_id", "start_char", "end_char")
# A model in memory has no name yet, but the macros join their arguments on one.
UNNAMED = pl.lit("").alias("model")


def numbered(spans: pl.DataFrame) -> pl.DataFrame:
    """Spans as the feature macros take them, with the row number as span_id."""
    return spans.select(SPAN_COLUMNS).with_columns(UNNAMED).with_row_index("span_id")


@dataclass(frozen=True)
class LinearModel:
    kind: str
    settings: dict[str, Any]
    weights: pl.DataFrame  # the columns of model_weights, less model
    phrases: pl.DataFrame  # the columns of model_phrases, less model

    @classmethod
    def from_store(cls, con: Connection, name: str) -> "LinearModel":
        [(kind, settings)] = con.execute("select kind, settings from models where model = ?", [name]).fetchall()
        weights, phrases = (
            con.sql(f"select * exclude (model) from {table} where model = ?", params=[name]).pl()
            for table in ("model_weights", "model_phrases")
        )
        return cls(kind, json.loads(settings), weights, phrases)

    @classmethod
    def from_folder(cls, folder: Path) -> "LinearModel":
        settings = json.loads((folder / "settings.json").read_bytes())
        weights, phrases = (
            pl.read_parquet((folder / f"{name}.parquet").read_bytes()) for name in ("weights", "phrases")
        )
        return cls(settings.pop("kind"), settings, weights, phrases)

    def to_folder(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "settings.json").write_text(json.dumps({"kind": self.kind, **self.settings}, indent=2) + "\n")
        for name, rows in (("weights", self.weights), ("phrases", self.phrases)):
            rows.sort(rows.columns).write_parquet(folder / f"{name}.parquet", compression_level=19)

    def save(self, con: Connection, name: str, **provenance: pl.DataFrame) -> str:
        """Store the model, with any rows of other tables that tell where it came from. Returns its digest."""
        tables = {"model_weights": self.weights, "model_phrases": self.phrases, **provenance}
        corpus, seed = self.settings["corpus"], self.settings["seed"]
        return save_model(con, name, self.kind, corpus, self.settings, seed, tables=tables)

    def classify(self, con: Connection, spans: pl.DataFrame) -> pl.DataFrame:
        """A probability and a direction for each span, in order."""
        with registered(
            con,
            given_spans=numbered(spans),
            given_weights=self.weights.with_columns(UNNAMED),
            given_phrases=self.phrases.with_columns(UNNAMED),
        ):
            return con.sql(
                "select probability, direction "
                "from linear_predictions('given_spans', 'given_weights', 'given_phrases') order by span_id"
            ).pl()
