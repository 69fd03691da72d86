"""How far the scores of evaluated models can be trusted."""

import numpy as np
import polars as pl
from scipy.stats import binomtest

from altlexdb.store.connection import Connection
from altlexdb.store.rows import registered

RESAMPLES = 2000
MEASURES = ("accuracy", "precision", "recall", "f1")


def confidence_intervals(con: Connection, model: str, corpus: str, seed: int = 0) -> dict[str, float]:
    """Each measure's 95% percentile interval over resamples of the corpus, as f1_low, f1_high and so on."""
    outcomes = con.sql(
        "select is_causal, direction, probability, predicted_direction from label_predictions "
        "semi join (from sentences join documents using (document_id) where corpus = ?) using (sentence_id) "
        "where model = ? order by sentence_id, start_char",
        params=[corpus, model],
    ).pl()
    size, random = outcomes.height, np.random.default_rng(seed)
    scores = []
    # In lots of about a million rows, so that a large corpus needs no more memory.
    for runs in np.array_split(np.arange(RESAMPLES), min(RESAMPLES, 1 + size * RESAMPLES // 1_000_000)):
        drawn = outcomes[random.integers(size, size=size * len(runs))]
        with registered(con, resampled=drawn.with_columns(run=np.repeat(runs, size))):
            scores.append(con.sql("from classification_scores('resampled')").pl())
    bounds = [
        pl.col(measure).quantile(share).alias(f"{measure}_{end}")
        for measure in MEASURES
        for end, share in (("low", 0.025), ("high", 0.975))
    ]
    return pl.concat(scores).select(bounds).row(0, named=True)


def binomial_test(con: Connection, model: str, baseline: str, corpus: str) -> float | None:
    """The two-sided p-value that the two models are equally often right; None for a model and itself."""
    found = con.execute(
        "select wins, losses from classifier_comparisons where (corpus, model, baseline) = (?, ?, ?)",
        [corpus, model, baseline],
    ).fetchall()
    if not found:
        return None
    [(wins, losses)] = found
    return float(binomtest(wins, wins + losses).pvalue) if wins + losses else 1.0
