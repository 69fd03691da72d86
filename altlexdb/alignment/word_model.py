"""Link the words of paraphrases: anchors first, then two passes of logistic regression over the rest."""

import zlib
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl

from altlexdb.alignment.word_features import Cells, Features, context_features, own_features
from altlexdb.alignment.word_passages import MODEL, encode_passages

# The weight of each feature, for each pass.
Weights = dict[tuple[str, str], float]

# Cells below these log odds in the first pass take no part in the second.
HOPELESS = -4.5
# A link between different words is kept below one half, because that is where their F1 peaks.
_SAME_WORD_THRESHOLD, _OTHER_THRESHOLD = 0.5, 0.37


@cache
def shipped_weights() -> Weights:
    return {(stage, name): weight for stage, name, weight in pl.read_csv(MODEL / "weights.csv").iter_rows()}


@cache
def aligner_digest() -> str:
    """A checksum of the weights, vectors and code, by which links from another release are noticed."""
    files = [MODEL / "weights.csv", MODEL / "vectors.parquet", *sorted(Path(__file__).parent.glob("word_*.py"))]
    return f"{zlib.crc32(b''.join(file.read_bytes() for file in files)):08x}"


def log_odds(features: Features, stage: str, weights: Weights) -> np.ndarray:
    return np.asarray(sum(np.float32(weights[stage, name]) * values for name, values in features))


def link_words(tokens: pl.DataFrame, weights: Weights | None = None) -> pl.DataFrame:
    """Links for rows of the passage_tokens macro. A pair's links depend on no other pair."""
    weights = weights or shipped_weights()
    source, target = encode_passages(tokens)
    cells = Cells.between(source, target)
    odds = log_odds(own_features(cells), "own", weights)
    cells, odds = cells.only(odds > HOPELESS), odds[odds > HOPELESS]
    chance = 1 / (1 + np.exp(-log_odds(context_features(cells, odds), "context", weights)))
    same = source.word[cells.i] == target.word[cells.j]
    linked = chance > np.where(same, _SAME_WORD_THRESHOLD, _OTHER_THRESHOLD)

    partner = cells.source_anchors.partner
    anchored = np.flatnonzero((partner >= 0) & (source.position >= 0) & (source.position < source.length))
    i, j = np.append(anchored, cells.i[linked]), np.append(partner[anchored], cells.j[linked])
    return pl.DataFrame(
        {
            "pair_id": tokens["pair_id"].unique().sort()[source.pair[i]],
            "source_position": source.position[i],
            "target_position": target.position[j],
            "probability": np.append(np.ones(len(anchored)), chance[linked]),
        }
    ).sort("pair_id", "source_position", "target_position")
