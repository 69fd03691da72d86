"""From a model's name to a classifier of given spans."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from altlexdb.errors import AltlexError
from altlexdb.lexicons.tables import install_lexicons
from altlexdb.locations import DATA
from altlexdb.models.linear import LinearModel, numbered
from altlexdb.models.storage import model_files, model_task, save_model
from altlexdb.store.connection import Connection
from altlexdb.store.rows import registered, scalar

if TYPE_CHECKING:
    from altlexdb.models.encoder import Encoder

DEFAULT_MODEL = "encoder"


@dataclass(frozen=True)
class Classifier:
    """A named model. Exactly one of `encoder` and `linear` is set."""

    name: str
    digest: str
    encoder: Encoder | None = None
    linear: LinearModel | None = None

    def classify(self, con: Connection, spans: pl.DataFrame) -> pl.DataFrame:
        """Add `probability` and `direction` to spans given by sentence_id and document offsets.

        A span is causal at a probability of 0.5 or more. The connection may be read-only.
        """
        if self.linear:
            return spans.with_columns(self.linear.classify(con, spans))
        assert self.encoder
        none, reason, result = self.encoder.classify(*marked_sentences(con, spans)).T
        return spans.with_columns(
            probability=pl.Series(1 - none, dtype=pl.Float64),
            direction=pl.Series(np.where(reason > result, "reason", "result"), dtype=pl.String),
        )


def marked_sentences(con: Connection, spans: pl.DataFrame) -> tuple[list[str], list[int], list[int]]:
    """Each span's sentence, and its start and end within it: what an encoder reads."""
    with registered(con, given_spans=numbered(spans)):
        texts, starts, ends = con.sql(
            "select sentence, sentence_start, sentence_end from span_texts('given_spans') order by span_id"
        ).pl()
    return texts.to_list(), starts.to_list(), ends.to_list()


def load_classifier(con: Connection, name: str | None = None) -> Classifier:
    """The model of that name, by default the shipped encoder.

    The connection must be writable, because a shipped model enters `models` when it is first used.
    """
    name = DEFAULT_MODEL if name is None else name
    if model_task(con, name) != "connectives":
        raise AltlexError(f"{name!r} is a span tagger, and does not classify connectives")
    if name == "encoder" or scalar(con, "select kind from models where model = ?", [name]) == "encoder":
        return _load_encoder(con, name)
    install_lexicons(con)
    if name == "linear":
        shipped = LinearModel.from_folder(DATA / "linear")
        return Classifier(name, shipped.save(con, name), linear=shipped)
    digest = scalar(con, "select digest from models where model = ?", [name])
    return Classifier(name, digest, linear=LinearModel.from_store(con, name))


def _load_encoder(con: Connection, name: str) -> Classifier:
    from altlexdb.models.encoder import Encoder

    if name != "encoder":
        encoder = Encoder(model_files(con, name))
        return Classifier(name, encoder.digest, encoder=encoder)
    shipped = Encoder.shipped()
    save_model(con, name, "encoder", "shipped", {}, None, digest=shipped.digest)
    return Classifier(name, shipped.digest, encoder=shipped)
