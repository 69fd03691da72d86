"""Infer each item's label from judgments, with a confusion matrix for each worker (Dawid and Skene 1979).

    P(item is k) ∝ P(k) · Π over its judgments of P(that worker says that label | k)

The stacked variant rates a worker on their *other* items only, so that a judgment cannot vouch for
itself, and starts each worker as one who is more often right than wrong.
"""

import numpy as np
import polars as pl

from altlexdb.errors import AltlexError

MAX_LABELS = 200
_ROUNDS = 100
_PRIOR_RIGHT = 0.7


def infer_labels(judgments: pl.DataFrame, *, stacked: bool) -> pl.DataFrame:
    """Rows of item, label and confidence, from rows of item, worker and label."""
    items, labels = (judgments[name].unique().sort() for name in ("item", "label"))
    if len(labels) > MAX_LABELS:
        raise AltlexError(
            f"the judgments have {len(labels):,} different labels, and this method takes at most {MAX_LABELS}; "
            "use --method majority"
        )
    numbered = judgments.select(pl.col("item", "worker", "label").rank("dense").cast(pl.Int64) - 1).sort(pl.all())
    item, worker, given = (column.to_numpy() for column in numbered)
    answer = worker * len(labels) + given
    belief = np.bincount(given * len(items) + item, minlength=len(labels) * len(items)).reshape(len(labels), -1)
    belief = belief / belief.sum(axis=0)
    prior_wrong = (1 - _PRIOR_RIGHT) / max(1, len(labels) - 1)
    for _ in range(_ROUNDS):
        scores = np.empty_like(belief)
        for label, chances in enumerate(belief):
            own = chances[item]
            said, seen = np.bincount(answer, own)[answer], np.bincount(worker, own)[worker]
            if stacked:
                likelihood = (said - own + np.where(given == label, _PRIOR_RIGHT, prior_wrong)) / (seen - own + 1)
            else:
                likelihood = (said + 1e-10) / (seen + 1e-10 * len(labels))
            scores[label] = np.bincount(item, np.log(likelihood)) + np.log(chances.sum() + stacked + 1e-10)
        earlier, belief = belief, np.exp(scores - scores.max(axis=0))
        belief /= belief.sum(axis=0)
        if np.abs(belief - earlier).max() < 1e-4:
            break
    return pl.DataFrame({"item": items, "label": labels[belief.argmax(axis=0)], "confidence": belief.max(axis=0)})
