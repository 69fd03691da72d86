"""The paper's classifier on the published pairs, and the lexicon's cross-check.

The published pairs are parsed first, untimed, which takes a few minutes. Scale 1 is a tenth of them
and scale 10 all 50,372.
"""

import zipfile
from collections.abc import Iterator
from functools import partial

import polars as pl
from nltk.stem import SnowballStemmer

import altlexdb
from altlexdb.lexicons.tables import shipped_lexicon
from benchmarks.harness import Bench

_TAGS = {"jj": "adjective", "nn": "noun", "rb": "adverb", "vb": "verb"}
_COMMON = 20


def run(bench: Bench) -> None:
    for name, value in cross_check(bench):
        bench.record(name, value)
    pairs = load(bench)
    name = f"features, grid search and fit, {pairs:,} pairs"
    bench.cli(name, "train", "connectives", "bootstrapped", "--dev", "dev", "--name", "paper")
    bench.call(name, partial(altlexdb.train_connectives, "bootstrapped", dev="dev", name="paper", db=bench.db))
    bench.call(f"{name}, without dev", partial(altlexdb.train_connectives, "bootstrapped", db=bench.db))
    bench.cli("evaluate, 611 connectives", "evaluate", "gold", "--model", "paper")
    bench.call("evaluate, 488 connectives", partial(altlexdb.evaluate, "dev", "paper", db=bench.db))
    bench.sql("explain 611 predictions", "from explain_predictions('paper', 'gold')")
    for corpus in ("dev", "gold"):
        for model in ("paper", "linear"):
            bench.record(f"{model} on {corpus}, F1", altlexdb.evaluate(corpus, model, db=bench.db)["f1"][0])


def load(bench: Bench) -> int:
    """Ingest dev, gold and an even sample of the bootstrapped pairs. Returns the size of the sample."""
    folder, sample = bench.data / "altlex", bench.folder / "bootstrapped.tsv"
    with zipfile.ZipFile(folder / "altlex_train_bootstrapped.tsv.zip") as archive:
        lines = archive.read("altlex_train_bootstrapped.tsv").splitlines(keepends=True)
    lines = [line for number, line in enumerate(lines) if number % 10 < bench.scale]
    sample.write_bytes(b"".join(lines))
    altlexdb.ingest_altlex(sample, "bootstrapped", db=bench.db)
    for corpus in ("dev", "gold"):
        altlexdb.ingest_altlex(folder / f"altlex_{corpus}.tsv.zip", corpus, db=bench.db)
    return len(lines)


def cross_check(bench: Bench) -> Iterator[tuple[str, float]]:
    """Our FrameNet counts and probabilities against the authors', by stem."""
    ours = (
        shipped_lexicon("framenet_counts")
        .with_columns(stem=pl.col("lemma").map_elements(SnowballStemmer("english").stem, pl.String))
        .group_by("stem", "word_class")
        .agg(pl.sum("occurrences", "causal", "anticausal"))
    )
    for kind in ("causal", "anticausal"):
        theirs = pl.DataFrame(
            [
                (word_class, stem, int(count), float(probability))
                for tag, word_class in _TAGS.items()
                for line in (bench.data / "framenet_scores" / f"{tag}_{kind}").read_text("utf-8").splitlines()
                for _, stem, count, _, probability, _ in [line.split(" ")]
            ],
            ["word_class", "stem", "count", "probability"],
            orient="row",
        )
        both = theirs.join(ours, on=["stem", "word_class"])
        if kind == "causal":
            yield "FrameNet: share of the authors' stems that we have", both.height / theirs.height
            yield "FrameNet: counts, Pearson r", both.select(pl.corr("count", "occurrences")).item()
        agreement = pl.corr("probability", pl.col(kind) / pl.col("occurrences"))
        yield f"FrameNet: {kind} probability, r, all stems", both.select(agreement).item()
        common = both.filter(pl.col("count") >= _COMMON)
        yield f"FrameNet: {kind} probability, r, stems seen {_COMMON} times or more", common.select(agreement).item()
