"""Grow the training data with the connectives that it revealed (section 6.1)."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count

import polars as pl

from altlexdb.models.examples import TrainingData, query_examples, without_sentences
from altlexdb.models.features import feature_groups
from altlexdb.models.linear import LinearModel
from altlexdb.models.linear_training import Problem, Recipe, fit, pose
from altlexdb.progress import log
from altlexdb.store.connection import PATIENT_WAIT, Connection, Database, reading
from altlexdb.store.rows import registered

# Without CONN, so that it can judge phrases that it has never seen.
JUDGE_GROUPS = feature_groups("kld,ls,inter")

# A seed here only proposes a pair, and the classifier gives the class, so all seeds have the same one.
_DISCOVERED = """
    select phrase, true as is_causal, null::varchar as direction, null::varchar as tag
    from (select distinct phrase from known)
    where phrase not in (select lower(phrase) from seeds union select lower(phrase) from ambiguous_connectives)
"""
_PROPOSED = """
    with proposed as (from seeded_labels('discovered') where corpus in (select unnest($1::varchar[])))
    from pair_sides('proposed')
"""


@dataclass(frozen=True)
class Round:
    number: int
    seeds: int
    proposed: int
    added: pl.DataFrame
    problem: Problem  # holds the examples of every round so far
    judge: LinearModel

    @property
    def dev_f1(self) -> float:
        return float(self.judge.settings["validation_f1"])


def bootstrap(data: TrainingData, problem: Problem, recipe: Recipe, db: Database) -> Iterator[Round]:
    """Round 0, which adds nothing, and then each later one, for as long as the caller asks."""
    recipe = replace(recipe, groups=JUDGE_GROUPS)
    latest = Round(0, 0, 0, problem.training.clear(), problem, fit(problem, recipe))
    for number in count(1):
        log.info("round %d: pairs added %d, dev F1 %.3f", latest.number, latest.added.height // 2, latest.dev_f1)
        yield latest
        known = latest.problem.training
        with reading(db, PATIENT_WAIT) as con:
            seeds, proposed = _propose(con, known, data)
            added = _agreed(con, proposed, latest.judge)
            added = added.with_columns(pl.col("example") + known["example"].max())
            problem = pose(con, pl.concat([known, added]), problem.validation, data.others)
        latest = Round(number, seeds, proposed.height // 2, added, problem, fit(problem, recipe))


def until_dev_stalls(rounds: Iterator[Round], limit: int) -> tuple[list[Round], Round]:
    """The rounds that were run, and the last one that raised F1 on the development corpus."""
    run = [best := next(rounds)]
    while best is run[-1] and best.number < limit:
        run.append(next(rounds))
        if run[-1].dev_f1 > best.dev_f1:
            best = run[-1]
    return run, best


def round_tables(rounds: list[Round], last_kept: int) -> dict[str, pl.DataFrame]:
    """The rows of bootstrap_rounds and bootstrap_examples."""
    summary = [(r.number, r.seeds, r.proposed, r.added.height // 2, r.dev_f1, r.number <= last_kept) for r in rounds]
    columns = ["pair_number", "side", "sentence_id", "start_char", "end_char", "phrase", "is_causal"]
    return {
        "bootstrap_rounds": pl.DataFrame(
            summary, ["round", "seeds", "proposed", "added", "dev_f1", "kept"], orient="row"
        ),
        "bootstrap_examples": pl.concat(r.added.select(columns).with_columns(round=r.number) for r in rounds),
    }


def _propose(con: Connection, known: pl.DataFrame, data: TrainingData) -> tuple[int, pl.DataFrame]:
    """How many connectives have been discovered, and the new pairs of phrases that they reach."""
    with registered(con, known=known):
        discovered = con.sql(_DISCOVERED).pl()
    with registered(con, discovered=discovered):
        reached = query_examples(con, _PROPOSED, data.pair_corpora)
    place = pl.struct("sentence_key", "phrase")
    is_known = place.is_in(known.select(place).to_series().implode()).any().over("example")
    return discovered.height, without_sentences(reached.filter(~is_known), data.held_out)


def _agreed(con: Connection, proposed: pl.DataFrame, judge: LinearModel) -> pl.DataFrame:
    """The pairs whose two sides get the same class, with that class."""
    judged = proposed.with_columns(is_causal=judge.classify(con, proposed)["probability"] >= 0.5)
    return judged.filter(pl.col("is_causal").n_unique().over("example") == 1)
