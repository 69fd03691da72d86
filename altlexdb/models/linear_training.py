"""Fit a linear model by SGD with an elastic net, choosing its settings by grid search (section 6)."""

import os
import warnings
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import product

import numpy as np
import polars as pl
from scipy import sparse
from scipy.optimize import minimize_scalar
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import SGDClassifier
from sklearn.metrics import f1_score

from altlexdb.models.features import Features, read_features
from altlexdb.models.linear import LinearModel
from altlexdb.store.connection import Connection
from altlexdb.store.rows import registered

LOSSES = {"svm": "hinge", "logistic": "log_loss"}
ALPHAS = (1e-3, 3e-4, 1e-4, 1e-5)
# Each class is weighted by its rarity to this power: 1 balances the classes, 0.5 goes half way.
BALANCES = (1.0, 0.5)
# SGD needs about this many steps to converge, however few the examples.
_MIN_STEPS = 20_000


@dataclass(frozen=True)
class Problem:
    """Training and validation examples, with their features in that order."""

    training: pl.DataFrame
    validation: pl.DataFrame
    phrases: pl.DataFrame
    features: Features


@dataclass(frozen=True)
class Recipe:
    corpus: str
    kind: str
    groups: Sequence[str]
    alphas: Sequence[float] = ALPHAS
    balances: Sequence[float] = BALANCES
    seed: int = 0
    slope: float | None = None  # by default, calibrated on the validation examples


def pose(con: Connection, training: pl.DataFrame, validation: pl.DataFrame, others: pl.DataFrame) -> Problem:
    """`others` holds the rows of `classed_phrases` that give KLD its class "other"."""
    with registered(con, given_examples=training, given_others=others):
        phrases = con.sql("from learned_phrases('given_examples', 'given_others') order by phrase").pl()
    return Problem(training, validation, phrases, read_features(con, pl.concat([training, validation]), phrases))


def fit(problem: Problem, recipe: Recipe) -> LinearModel:
    """The model with the best F1 on the validation examples. Ties go to the stronger penalty."""
    if recipe.kind == "commonest":
        return _commonest_class(problem, recipe)
    features = problem.features.only(recipe.groups)
    size = problem.training.height
    values, checked = features.values[:size], features.values[size:]
    labels, truth = problem.training["is_causal"].to_numpy(), problem.validation["is_causal"].to_numpy()
    grid = list(product(sorted(recipe.alphas, reverse=True), recipe.balances))
    # scikit-learn releases the interpreter lock while it fits.
    with warnings.catch_warnings(), ThreadPoolExecutor(os.cpu_count()) as pool:
        warnings.simplefilter("ignore", ConvergenceWarning)
        fitted = list(pool.map(lambda point: _descend(values, labels, recipe, *point), grid))
    margins = [checked @ model.coef_[0] + model.intercept_[0] for model in fitted]
    scores = [float(f1_score(truth, margin >= 0, zero_division=0)) if len(truth) else 0.0 for margin in margins]
    best = int(np.argmax(scores))
    weights = pl.concat(
        [features.names.with_columns(weight=fitted[best].coef_[0].astype(float)), _bias(fitted[best].intercept_[0])]
    )
    settings = {
        "features": list(recipe.groups),
        "alpha": grid[best][0],
        "balance": grid[best][1],
        "slope": recipe.slope or _slope(margins[best], truth),
        "validation_f1": scores[best] if len(truth) else None,
        "grid": [[*point, score] for point, score in zip(grid, scores, strict=True)],
    }
    return _model(problem, recipe, weights, settings)


def _descend(
    values: sparse.csr_matrix, labels: np.ndarray, recipe: Recipe, alpha: float, balance: float
) -> SGDClassifier:
    rarity = np.where(labels, labels.mean(), 1 - labels.mean()) ** -balance
    # scikit-learn's default step size leaves F1 to the luck of the last few examples; this one settles.
    return SGDClassifier(
        LOSSES[recipe.kind],
        penalty="elasticnet",
        alpha=alpha,
        learning_rate="adaptive",
        eta0=0.02,
        n_iter_no_change=max(1, _MIN_STEPS // len(labels) // 5),
        random_state=recipe.seed,
    ).fit(values, labels, sample_weight=rarity / rarity.mean())


def _slope(margins: np.ndarray, truth: np.ndarray) -> float:
    """Platt's scaling of margins to log-odds, without an offset, so that it changes no decision."""
    if not len(truth):
        return 1.0
    signed = np.where(truth, margins, -margins).astype(float)
    found = minimize_scalar(lambda slope: np.logaddexp(0, -slope * signed).sum(), bounds=(0.25, 4))
    return round(float(found.x), 3)


def _commonest_class(problem: Problem, recipe: Recipe) -> LinearModel:
    """The paper's first baseline. A phrase that is unseen, or tied, is not causal."""
    causal = pl.col("is_causal").sum()
    weights = problem.training.group_by(feature="conn=" + pl.col("phrase")).agg(
        feature_group=pl.lit("conn"), weight=((causal + 1) / (pl.len() - causal + 1)).log()
    )
    return _model(
        problem, recipe, pl.concat([_bias(-1e-6), weights], how="diagonal"), {"features": ["conn"], "slope": 1}
    )


def _bias(weight: float) -> pl.DataFrame:
    return pl.DataFrame({"feature_group": "bias", "feature": "bias", "weight": float(weight)})


def _model(problem: Problem, recipe: Recipe, weights: pl.DataFrame, settings: dict[str, object]) -> LinearModel:
    # The bias stays even at zero: it gives every span a score.
    weights = weights.filter((pl.col("weight") != 0) | (pl.col("feature") == "bias"))
    return LinearModel(
        recipe.kind,
        {"corpus": recipe.corpus, "seed": recipe.seed, "examples": problem.training.height, **settings},
        weights.with_columns(pl.col("weight") * settings["slope"]),
        problem.phrases,
    )
