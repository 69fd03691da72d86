"""The span taggers.

`python -m benchmarks taggers` times short runs of both. `python -m benchmarks.taggers --data FOLDER`
compares their accuracy, which takes about half an hour on one core.
"""

import argparse
import tempfile
from functools import partial
from pathlib import Path

import polars as pl

import altlexdb
from benchmarks.harness import Bench

KINDS = ("bilstm", "encoder")
# Both taggers learn from the same documents: as many as a base-sized encoder reads in minutes on a CPU.
SETTINGS = {
    "ner": {"spans": "consensus"},
    "pico": {"spans": "consensus", "limit": 150},
    "ja_car_recall": {"spans": "expert", "limit": 250, "holdout": 0.05},
}


def load(bench: Bench, corpus: str) -> None:
    if corpus == "ja_car_recall":
        altlexdb.ingest_brat(bench.data / "brat" / f"{corpus}.tar.gz", corpus, expert=True, db=bench.db)
        return
    folder = bench.data / "crowd_spans" / corpus
    altlexdb.ingest_text(folder / "documents.jsonl", corpus, parse=False, db=bench.db)
    altlexdb.ingest_spans(folder / "crowd.csv", corpus, db=bench.db)
    altlexdb.ingest_spans(folder / "expert.csv", corpus, expert=True, db=bench.db)
    altlexdb.aggregate(corpus, db=bench.db)


def run(bench: Bench) -> None:
    load(bench, "ner")
    for kind, documents in zip(KINDS, (100 * bench.scale, 15 * bench.scale), strict=True):
        name = f"train tagger, {kind}, one epoch of up to {documents} articles"
        model = f"ner-{kind}"
        bench.cli(name, "train", "tagger", "ner", "--kind", kind, "--name", model, "--epochs", 1, "--limit", documents)
        bench.call(f"evaluate, {kind}, 39 articles", partial(altlexdb.evaluate, "ner", model, db=bench.db))
    bench.cli("tag, bilstm, the other 160 articles", "tag", "ner", "--model", "ner-bilstm")
    bench.sql("score both taggers' spans", "from expert_agreement where source = 'model'")


def compare(bench: Bench, corpus: str, kinds: list[str]) -> None:
    """Each measure's F1 on the held-out documents, as the mean of the labels, and the encoder's cut in error."""
    load(bench, corpus)
    errors = {}
    for kind in kinds:
        name = f"{corpus}-{kind}"
        train = partial(altlexdb.train_tagger, corpus, name=name, kind=kind, db=bench.db, **SETTINGS[corpus])
        bench.call(f"{name}, training", train)
        scores = altlexdb.evaluate(corpus, name, db=bench.db)
        for measure, f1 in scores.group_by("measure", maintain_order=True).agg(pl.mean("f1")).rows():
            bench.record(f"{name}, {measure} F1", f1)
            errors[kind, measure] = 1 - f1
            if kind == "encoder" and ("bilstm", measure) in errors:
                bench.record(f"{name}, {measure}, less error by", 1 - (1 - f1) / errors["bilstm", measure])


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.taggers")
    parser.add_argument("corpora", nargs="*", default=list(SETTINGS), help=f"any of: {', '.join(SETTINGS)}")
    parser.add_argument("--data", type=Path, required=True, help="the folder of public data sets")
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=list(KINDS))
    parser.add_argument("--all-documents", action="store_true", help="learn from every document; best with a GPU")
    options = parser.parse_args()
    for corpus in options.corpora:
        if options.all_documents:
            SETTINGS[corpus].pop("limit", None)
        with tempfile.TemporaryDirectory() as folder:
            compare(Bench(options.data, Path(folder)), corpus, options.kinds)


if __name__ == "__main__":
    main()
