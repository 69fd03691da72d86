"""Tune the alignment methods on true links, and make Table 1 of Hidey and McKeown."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import chain

import polars as pl
from threadpoolctl import threadpool_limits

from altlexdb.alignment.articles import PassagePair, Twins, passage_pairs
from altlexdb.alignment.sentence_methods import TUNED, Settings, choose_settings, find_links, scored_links
from altlexdb.alignment.sentence_scores import LEAST_THRESHOLD, best_settings, score_passages
from altlexdb.alignment.twins import find_twins, parse_twins, twin_batches
from altlexdb.errors import AltlexError
from altlexdb.execution import run_tasks
from altlexdb.readers.files import StrPath, input_file
from altlexdb.readers.sentence_links import read_sentence_links
from altlexdb.store.connection import Database

PENALTIES = [0.0, 0.25, 0.5, 0.75, 1.0]

_PASSAGES = pl.Schema(
    {"method": pl.String, "penalty": pl.Float64, "title": pl.String}
    | dict.fromkeys(PassagePair._fields, pl.Int64)
    | {"score": pl.Float64}
)


def tune_alignment(
    source: str,
    target: str,
    links: StrPath,
    units: StrPath,
    *,
    methods: Iterable[str] | None = None,
    held_out: float = 0.4,
    cluster: str | None = None,
    db: Database = None,
) -> pl.DataFrame:
    """Each method's best settings, and their `max_f1`, on some of the articles that `units` lists.

    `precision`, `recall` and `f1` are measured on the others: a share `held_out`, spread evenly over the titles.
    """
    chosen = [choose_settings(method).method for method in dict.fromkeys(methods or TUNED)]
    if not 0 <= held_out < 1:
        raise AltlexError(f"the held-out share must be at least 0 and less than 1, not {held_out}")
    true_links, all_units = read_sentence_links(input_file(links), input_file(units))
    twins = find_twins(source, target, db).join(all_units, on="title", how="semi")
    titles = sorted(set(all_units["title"]))
    if missing := sorted(set(titles) - set(twins["title"])):
        raise AltlexError(f"{units}: the two corpora do not both have an article titled {missing[0]!r}")
    twins = parse_twins(twins, source, target, cluster, db)
    tested = pl.col("title").is_in([t for i, t in enumerate(titles) if round((i + 1) * held_out) > round(i * held_out)])

    def passages(task: Callable[[list[Twins]], list[tuple]], articles: pl.Expr) -> pl.DataFrame:
        batches = twin_batches(twins.filter(articles, pl.col("source_size") * pl.col("target_size") > 0), db)
        return pl.DataFrame(list(chain.from_iterable(run_tasks(task, batches, cluster))), _PASSAGES, orient="row")

    if true_links.filter(~tested).is_empty():
        raise AltlexError(f"{links}: every linked article is held out; hold out a smaller share")
    best = best_settings(passages(partial(_sweep_task, methods=chosen), ~tested), true_links.filter(~tested), all_units)
    table = pl.DataFrame({"method": chosen}).join(best, on="method", how="left", maintain_order="left")
    settings = [Settings(*row) for row in table.drop_nulls("threshold").select(Settings._fields).iter_rows()]
    scores = score_passages(
        passages(partial(_test_task, all_settings=settings), tested), true_links.filter(tested), all_units
    )
    return table.join(scores, on="method", how="left", maintain_order="left")


@threadpool_limits.wrap(1, "blas")
def _sweep_task(batch: list[Twins], methods: list[str]) -> list[tuple]:
    """Every link that some threshold would keep, as a passage of one sentence a side."""
    scores = set(methods) - {"combined"} | ({"penalised-wiknet", "doc2vec"} if "combined" in methods else set())
    rows = []
    for twins in batch:
        for method in scores:
            penalties = PENALTIES if method == "penalised-wiknet" else [0.0]
            for penalty, links in zip(penalties, scored_links(twins, method, LEAST_THRESHOLD, penalties), strict=True):
                variant = (method, penalty if method == "penalised-wiknet" else None, twins.title)
                rows += [(*variant, *twins.source[s][:2], *twins.target[t][:2], x) for (s, t), x in links.items()]
    return rows


@threadpool_limits.wrap(1, "blas")
def _test_task(batch: list[Twins], all_settings: list[Settings]) -> list[tuple]:
    return [
        (settings.method, settings.penalty, twins.title, *pair)
        for twins in batch
        for settings in all_settings
        for pair in passage_pairs(twins, find_links(twins, settings))
    ]
