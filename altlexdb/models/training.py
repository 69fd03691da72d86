"""Train a connective classifier and store it."""

from collections.abc import Sequence

import polars as pl

from altlexdb.errors import AltlexError, require_extra
from altlexdb.lexicons.tables import install_lexicons
from altlexdb.models.bootstrapping import JUDGE_GROUPS, bootstrap, round_tables, until_dev_stalls
from altlexdb.models.examples import TrainingData, read_training_data
from altlexdb.models.features import feature_groups
from altlexdb.models.linear import LinearModel
from altlexdb.models.linear_training import ALPHAS, LOSSES, Problem, Recipe, fit, pose
from altlexdb.models.registry import marked_sentences
from altlexdb.models.storage import require_free_name, save_model
from altlexdb.progress import log
from altlexdb.store.connection import PATIENT_WAIT, Database, reading, writing

KINDS = (*LOSSES, "commonest", "encoder")
DEFAULT_FEATURES = "kld,ls,inter"


def train_connectives(
    corpus: str,
    *,
    name: str | None = None,
    kind: str = "svm",
    features: str | Sequence[str] = DEFAULT_FEATURES,
    dev: str | None = None,
    exclude: str | Sequence[str] = (),
    pairs: str | Sequence[str] = (),
    rounds: int = 0,
    alphas: Sequence[float] = ALPHAS,
    epochs: int = 3,
    seed: int = 0,
    db: Database = None,
) -> pl.DataFrame:
    """Fit a model to a corpus's given or distant labels. It is named CORPUS-KIND unless `name` is given.

    `dev` is a labelled corpus on which the settings are chosen; without it a tenth of the examples serves.
    Its sentences, and those of `exclude`, are dropped from training. `pairs` are corpora of paraphrases that
    give KLD its class "other", and that up to `rounds` rounds of bootstrapping search.
    """
    name = f"{corpus}-{kind}" if name is None else name
    recipe = Recipe(corpus, kind, feature_groups(features), alphas or ALPHAS, seed=seed)
    require_free_name(name)
    _require_sound(recipe, dev, rounds, epochs)
    data = read_training_data(corpus, dev, as_list(exclude), as_list(pairs), db)
    if kind == "encoder":
        _train_encoder(name, data, recipe, epochs, db)
    elif rounds:
        _train_by_bootstrapping(name, data, recipe, rounds, db)
    else:
        store_linear(name, fit(first_problem(data, db), recipe), data.examples, db)
    log.info("trained %s; use it with --model in `evaluate` or `detect`", name)
    with reading(db, PATIENT_WAIT) as con:
        return con.sql("from trained_classifiers where model = ?", params=[name]).pl()


def as_list(names: str | Sequence[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def first_problem(data: TrainingData, db: Database) -> Problem:
    """The examples' features, and those of the development corpus if there is one."""
    with writing(db, PATIENT_WAIT) as con:
        install_lexicons(con)
    with reading(db, PATIENT_WAIT) as con:
        return pose(con, data.examples, data.examples.clear() if data.dev is None else data.dev, data.others)


def store_linear(name: str, model: LinearModel, examples: pl.DataFrame, db: Database, **tables: pl.DataFrame) -> None:
    with writing(db, PATIENT_WAIT) as con:
        model.save(con, name, model_sentences=_sentences(examples), **tables)


def _require_sound(recipe: Recipe, dev: str | None, rounds: int, epochs: int) -> None:
    if recipe.kind not in KINDS:
        raise AltlexError(f"there is no kind of model named {recipe.kind!r}; choose from: {', '.join(KINDS)}")
    if not all(0 < alpha <= 1 for alpha in recipe.alphas):
        raise AltlexError("each alpha must be above 0 and at most 1")
    if rounds < 0 or epochs < 1 or not 0 <= recipe.seed < 2**31:
        raise AltlexError("rounds must be 0 or more, epochs 1 or more, and the seed from 0 to 2147483647")
    if rounds and recipe.kind not in LOSSES:
        raise AltlexError(f"bootstrapping needs the kind {' or '.join(LOSSES)}")
    if rounds and not dev:
        raise AltlexError("bootstrapping stops early on a labelled development corpus; name one with --dev")
    if recipe.kind == "encoder":
        require_extra("train", "torch", "transformers", "onnx")


def _train_by_bootstrapping(name: str, data: TrainingData, recipe: Recipe, limit: int, db: Database) -> None:
    if not data.pair_corpora:
        raise AltlexError("bootstrapping searches a corpus of paraphrases; name one with --pairs")
    rounds, best = until_dev_stalls(bootstrap(data, first_problem(data, db), recipe, db), limit)
    model = best.judge if recipe.groups == JUDGE_GROUPS else fit(best.problem, recipe)
    store_linear(name, model, best.problem.training, db, **round_tables(rounds, best.number))


def _train_encoder(name: str, data: TrainingData, recipe: Recipe, epochs: int, db: Database) -> None:
    from altlexdb.models.encoder_training import fine_tune

    with reading(db, PATIENT_WAIT) as con:
        marked = marked_sentences(con, data.examples)
    label = pl.when("is_causal").then(pl.col("direction").fill_null("causal")).otherwise(pl.lit("none"))
    encoder = fine_tune(*marked, data.examples.select(label).to_series().to_list(), epochs=epochs, seed=recipe.seed)
    with writing(db, PATIENT_WAIT) as con:
        save_model(
            con,
            name,
            "encoder",
            recipe.corpus,
            {"examples": data.examples.height, "epochs": epochs},
            recipe.seed,
            files=encoder.files,
            tables={"model_sentences": _sentences(data.examples)},
            digest=encoder.digest,
        )


def _sentences(examples: pl.DataFrame) -> pl.DataFrame:
    return examples.select("sentence_key").unique()
