"""Tables 3 and 4 of Hidey and McKeown, on any labelled corpora."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import polars as pl

from altlexdb.errors import AltlexError
from altlexdb.models.bootstrapping import JUDGE_GROUPS, Round, bootstrap, round_tables
from altlexdb.models.evaluation import evaluate
from altlexdb.models.examples import TrainingData, read_examples, read_training_data
from altlexdb.models.features import feature_groups
from altlexdb.models.linear_training import Recipe, fit
from altlexdb.models.significance import MEASURES, binomial_test, confidence_intervals
from altlexdb.models.training import as_list, first_problem, store_linear
from altlexdb.progress import log
from altlexdb.store.connection import PATIENT_WAIT, Database, reading


class System(NamedTuple):
    table: int
    name: str
    paper_f1: float | None


ABLATIONS = (
    System(3, "commonest", 0.6985),
    System(3, "conn", 0.4902),
    System(3, "ls", 0.6019),
    System(3, "kld", 0.3220),
    System(3, "ls+kld", 0.7157),
    System(3, "ls+inter", 0.7093),
    System(3, "kld+ls+inter", 0.6678),
    System(3, "ls+kld+conn", 0.7376),
    System(4, "framenet", 0.5961),
    System(4, "wordnet", 0.1694),
    System(4, "verbnet", 0.0692),
)
ROUNDS = (System(3, "round-1", 0.8024), System(3, "round-2", 0.8090))
BASELINES = ("commonest", "conn")


def reproduce(
    corpus: str,
    *,
    dev: str,
    test: str,
    pairs: str | Sequence[str] = (),
    bootstrapped: str | None = None,
    seed: int = 0,
    db: Database = None,
) -> pl.DataFrame:
    """Train each system of the paper on `corpus`, choose its settings on `dev`, and score it on `test`.

    The two rounds of bootstrapping search `pairs`, or `corpus` if it is mined. `bootstrapped` is a training
    corpus that has been bootstrapped already. Each model is stored as CORPUS/SYSTEM.
    """
    if dev == test:
        raise AltlexError("the settings are chosen on the development corpus, so the test corpus must be another")
    read_examples(test, db)
    data = read_training_data(corpus, dev, [test], as_list(pairs), db)
    trained = [(corpus, system) for system in _train_systems(corpus, data, seed, db)]
    if bootstrapped:
        data = read_training_data(bootstrapped, dev, [test], as_list(pairs), db)
        systems = System(3, "commonest", None), System(3, "kld+ls+inter", ROUNDS[-1].paper_f1)
        trained += [(bootstrapped, system) for system in _train_systems(bootstrapped, data, seed, db, systems)]
    scores = [evaluate(test, f"{source}/{system.name}", db=db).row(0, named=True) for source, system in trained]
    rows = []
    with reading(db, PATIENT_WAIT) as con:
        chosen_by = dict(con.execute("select model, validation_f1 from trained_classifiers").fetchall())
        for (source, system), score in zip(trained, scores, strict=True):
            model = score["model"]
            rows.append(
                {"table": system.table, "trained_on": source, "system": system.name}
                | {measure: score[measure] for measure in MEASURES}
                | confidence_intervals(con, model, test, seed)
                | {f"p_{name}": binomial_test(con, model, f"{corpus}/{name}", test) for name in BASELINES}
                | {"dev_f1": chosen_by[model], "paper_f1": system.paper_f1, "model": model}
            )
    return pl.DataFrame(rows).sort("table", maintain_order=True)


def _train_systems(
    corpus: str, data: TrainingData, seed: int, db: Database, only: Sequence[System] = ()
) -> Iterator[System]:
    """Train and store each system, from one reading of the features."""
    problem = first_problem(data, db)
    for system in only or ABLATIONS:
        log.info("training %s/%s", corpus, system.name)
        kind, groups = ("commonest", "conn") if system.name == "commonest" else ("svm", system.name)
        model = fit(problem, Recipe(corpus, kind, feature_groups(groups), seed=seed))
        store_linear(f"{corpus}/{system.name}", model, data.examples, db)
        yield system
    if data.pair_corpora and not only:
        recipe = Recipe(corpus, "svm", JUDGE_GROUPS, seed=seed)
        rounds: list[Round] = list(islice(bootstrap(data, problem, recipe, db), len(ROUNDS) + 1))
        for system, last in zip(ROUNDS, rounds[1:], strict=True):
            tables = round_tables(rounds[: last.number + 1], last.number)
            store_linear(f"{corpus}/{system.name}", last.judge, last.problem.training, db, **tables)
            yield system
