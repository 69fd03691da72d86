"""Rebuild the word aligner's two files: its vectors, and its weights."""

import re

import numpy as np
import polars as pl

from altlexdb.alignment.word_features import Cells, Features, context_features, own_features
from altlexdb.alignment.word_model import HOPELESS, Weights, log_odds
from altlexdb.alignment.word_passages import encode_passages
from altlexdb.errors import require_extra

_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
_DIMENSIONS = 96
# Whole numbers from -7 to 7 lose no accuracy here, and halve the file.
_LEVELS = 7


def build_vectors() -> pl.DataFrame:
    """The encoder's reading of each whole word in its vocabulary, cut to its principal components."""
    require_extra("train", "torch", "transformers")
    import torch
    from transformers import AutoModel, AutoTokenizer

    tokenizer, encoder = AutoTokenizer.from_pretrained(_ENCODER), AutoModel.from_pretrained(_ENCODER)
    words = sorted(word for word in tokenizer.get_vocab() if re.fullmatch(r"[a-z]+|[!-~]", word))
    with torch.no_grad():
        batches = tokenizer(words, return_tensors="pt")["input_ids"].split(512)
        vectors = torch.cat([encoder(batch).last_hidden_state.mean(1) for batch in batches]).numpy()
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    vectors -= vectors.mean(0)
    vectors = vectors @ np.linalg.eigh(vectors.T @ vectors)[1][:, -_DIMENSIONS:]
    levels = np.round(vectors / abs(vectors).max(1, keepdims=True) * _LEVELS).astype(np.int8)
    return pl.DataFrame({"word": words, "vector": levels})


def fit_weights(tokens: pl.DataFrame, true_links: pl.DataFrame) -> Weights:
    """Fit both passes to rows of passage_tokens and their (pair_id, source_position, target_position)."""
    source, target = encode_passages(tokens)
    cells = Cells.between(source, target)
    places = pl.DataFrame(
        {
            "pair_id": tokens["pair_id"].unique().sort()[source.pair[cells.i]],
            "source_position": source.position[cells.i],
            "target_position": target.position[cells.j],
        }
    )
    known = true_links.select(places.columns).unique().with_columns(is_true=True)
    is_true = places.join(known, places.columns, "left", maintain_order="left")["is_true"].fill_null(False)
    weights = _regress(own_features(cells), is_true, "own")
    odds = log_odds(own_features(cells), "own", weights)
    kept = odds > HOPELESS
    return weights | _regress(context_features(cells.only(kept), odds[kept]), is_true.filter(kept), "context")


def weights_frame(weights: Weights) -> pl.DataFrame:
    """The rows of weights.csv."""
    rows = [(*key, round(weight, 3)) for key, weight in weights.items()]
    return pl.DataFrame(rows, ["pass", "feature", "weight"], orient="row")


def _regress(features: Features, is_true: pl.Series, stage: str) -> Weights:
    from sklearn.linear_model import LogisticRegression

    names, columns = zip(*features, strict=True)
    model = LogisticRegression(C=10, fit_intercept=False, solver="newton-cholesky")
    model.fit(np.column_stack(columns), is_true.to_numpy())
    return {(stage, name): float(weight) for name, weight in zip(names, model.coef_[0], strict=True)}
