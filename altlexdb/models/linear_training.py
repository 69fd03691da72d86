"""Fit a linear model by SGD with an elastic net, choosing its settings by grid search (section 6)."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import polars as pl
from scipy import sparse
from scipy.optimize import minimize_scalar
from sklearn.linear_model import SGDClassifier
from sklearn.metrics import f1_score

from altlexdb.models.features import Features, read_features
from altlexdb.models.linear import UNNAMED, LinearModel
from altlexdb.store.connection import Connection
from altlexdb.store.rows import registered

LOSSES = {"svm": "hinge", "logistic": "log_loss"}
ALPHAS = (3e-3, 1e-3, 3e-4, 1e-4)
# Each class is weighted by its rarity to this power: 1 balances the classes, 0.5 goes half way.
BALANCES = (1.0, 0.75, 0.5)
# scikit-learn's default step size leaves F1 to the luck of the last few examples. These settle in four passes.
_STEP_SIZES = (0.03, 0.01, 0.003, 0.0005)
# SGD needs about this many steps of each size, however few the examples.
_MIN_STEPS = 10_000
_FOLDS = 10
# Chosen by sentence, so that a pair's sides, and copies of a pair, fall in the same fold.
_FOLD = pl.col("sentence_key").min().over("example") % _FOLDS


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
    seed: int = 0


def pose(con: Connection, training: pl.DataFrame, validation: pl.DataFrame, others: pl.DataFrame) -> Problem:
    """`others` holds the rows of `classed_phrases` that give KLD its class "other".

    A training example takes its KLD from the other folds. Its own label would give a rare phrase's
    class away, and the model would learn to trust KLD more than it deserves on new text.
    """
    phrases = _learn_phrases(con, training, others)
    folded = training.with_columns(model=_FOLD.cast(pl.String))
    known = [
        _learn_phrases(con, folded.filter(pl.col("model") != fold), others).with_columns(model=pl.lit(fold))
        for fold in folded["model"].unique()
    ]
    spans = pl.concat([folded, validation.with_columns(UNNAMED)])
    features = read_features(con, spans, pl.concat([*known, phrases.with_columns(UNNAMED)]))
    return Problem(training, validation, phrases, features)


def _learn_phrases(con: Connection, examples: pl.DataFrame, others: pl.DataFrame) -> pl.DataFrame:
    with registered(con, given_examples=examples, given_others=others):
        return con.sql("from learned_phrases('given_examples', 'given_others') order by phrase").pl()


def fit(problem: Problem, recipe: Recipe) -> LinearModel:
    """The model whose settings give the best F1 on the validation examples, or else on one fold."""
    if recipe.kind == "commonest":
        return _commonest_class(problem, recipe)
    features = problem.features.only(recipe.groups)
    size = problem.training.height
    values, labels = features.values[:size], problem.training["is_causal"].to_numpy()
    if problem.validation.height:
        truth = problem.validation["is_causal"].to_numpy()
        model, settings = _search(values, labels, features.values[size:], truth, recipe)
    else:
        aside = problem.training.select(_FOLD == 0).to_series().to_numpy()
        # With too few examples to choose by, nothing is set aside and the grid's first settings win.
        aside = aside & (len(set(labels[aside])) == len(set(labels[~aside])) == 2)
        _, settings = _search(values[~aside], labels[~aside], values[aside], labels[aside], recipe)
        model = _descend(values, labels, recipe, settings["alpha"], settings["balance"])
    weights = pl.concat([features.names.with_columns(weight=model.coef_[0].astype(float)), _bias(model.intercept_[0])])
    return _model(problem, recipe, weights, {"features": list(recipe.groups), **settings})


def _search(
    values: sparse.csr_matrix, labels: np.ndarray, checked: sparse.csr_matrix, truth: np.ndarray, recipe: Recipe
) -> tuple[SGDClassifier, dict[str, Any]]:
    """The best model of the grid, and its settings. Ties go to the stronger penalty."""
    grid = list(product(sorted(recipe.alphas, reverse=True), BALANCES))
    # scikit-learn releases the interpreter lock while it fits.
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        fitted = list(pool.map(lambda point: _descend(values, labels, recipe, *point), grid))
    margins = [checked @ model.coef_[0] + model.intercept_[0] for model in fitted]
    scores = [float(f1_score(truth, margin >= 0, zero_division=0)) if len(truth) else 0.0 for margin in margins]
    best = int(np.argmax(scores))
    return fitted[best], {
        "alpha": grid[best][0],
        "balance": grid[best][1],
        "slope": _slope(margins[best], truth),
        "validation_f1": scores[best] if len(truth) else None,
        "grid": [[*point, score] for point, score in zip(grid, scores, strict=True)],
    }


def _descend(
    values: sparse.csr_matrix, labels: np.ndarray, recipe: Recipe, alpha: float, balance: float
) -> SGDClassifier:
    rarity = np.where(labels, labels.mean(), 1 - labels.mean()) ** -balance
    model = SGDClassifier(
        LOSSES[recipe.kind],
        penalty="elasticnet",
        alpha=alpha,
        learning_rate="constant",
        max_iter=max(1, _MIN_STEPS // len(labels)),
        tol=None,
        warm_start=True,
        random_state=np.random.RandomState(recipe.seed),
    )
    for step in _STEP_SIZES:
        model.set_params(eta0=step).fit(values, labels, sample_weight=rarity / rarity.mean())
    return model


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


def _model(problem: Problem, recipe: Recipe, weights: pl.DataFrame, settings: dict[str, Any]) -> LinearModel:
    # The bias stays even at zero: it gives every span a score.
    weights = weights.filter((pl.col("weight") != 0) | (pl.col("feature") == "bias"))
    return LinearModel(
        recipe.kind,
        {"corpus": recipe.corpus, "seed": recipe.seed, "examples": problem.training.height, **settings},
        weights.with_columns(pl.col("weight") * settings["slope"]),
        problem.phrases,
    )
