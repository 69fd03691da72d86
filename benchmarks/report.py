"""`report` on a store with every public data set, and on one small corpus of it.

Building that store takes minutes. If REPORT_STORE names a file, it is kept there, and a later run resumes it.
"""

import os
from functools import partial
from pathlib import Path

import altlexdb
from benchmarks.harness import Bench


def run(bench: Bench) -> None:
    # The store's size is set by the data, not by the scale.
    if bench.scale != 1:
        return
    db, page = Path(os.environ.get("REPORT_STORE", bench.db)), bench.folder / "report.html"
    build(bench.data, db)
    bench.cli("report, every data set", "report", page, "--db", db)
    bench.record("its size", page.stat().st_size / 1e6, "MB")
    bench.call("report, every data set", partial(altlexdb.report, page, db=db))
    figures = altlexdb.report(page, db=db)
    bench.record("its figures", figures.height)
    bench.call("each figure's query in turn", lambda: [altlexdb.sql(query, db=db) for query in figures["sql"]], "SQL")
    bench.cli("report on a small corpus of that store", "report", page, "--corpus", "ner", "--db", db)


def build(data: Path, db: Path) -> None:
    """Text is parsed where a stage that the report shows needs it."""
    for name in ("dev", "gold", "train", "train_bootstrapped"):
        is_test = "train" not in name
        corpus = name.removeprefix("train_")
        altlexdb.ingest_altlex(data / f"altlex/altlex_{name}.tsv.zip", corpus, parse=is_test, db=db)
        for model in ("linear", "encoder") * is_test:
            altlexdb.evaluate(corpus, model, db=db)
    altlexdb.ingest_pairs(data / "wiki_pairs/sentences.tsv", "wiki_pairs", tokenized=True, db=db)
    altlexdb.mine("wiki_pairs", db=db)
    altlexdb.ingest_pairs(data / "word_links/train.pairs.tsv", "word_links", tokenized=True, parse=False, db=db)
    for side in ("english", "simple"):
        altlexdb.detect(data / f"wiki_pairs/{side}.jsonl", side, db=db)
        altlexdb.ingest_text(data / f"sentence_links/{side}.jsonl", f"linked_{side}", parse=False, db=db)
    altlexdb.ingest_wikipedia(data / "mediawiki/enwiki.xml.bz2", "enwiki", parse=False, db=db)
    altlexdb.ingest_conllu(data / "parses/gum", "gum", db=db)
    altlexdb.ingest_corenlp(data / "parses/corenlp/ai.en.zip", "corenlp", db=db)
    for name in ("news/train_subtask1", "semeval/train"):
        altlexdb.ingest_text(data / f"causal_spans/{name}.csv", name.split("/")[0], parse=False, db=db)
    _add_crowds(data, db)


def _add_crowds(data: Path, db: Path) -> None:
    for name in ("pico", "ner"):
        altlexdb.ingest_text(data / f"crowd_spans/{name}/documents.jsonl", name, parse=False, db=db)
        for source in ("crowd", "expert"):
            altlexdb.ingest_spans(data / f"crowd_spans/{name}/{source}.csv", name, expert=source == "expert", db=db)
    for name in ("rte", "rte_expert"):
        altlexdb.ingest_judgments(data / f"crowd_judgments/{name}.csv", "rte", expert="expert" in name, db=db)
    for name in ("pico", "ner", "rte"):
        altlexdb.aggregate(name, db=db)
    for name in ("because", "four_annotators/example-project", "tutorials", "ja_car_recall.tar.gz"):
        altlexdb.ingest_brat(data / "brat" / name, name.split("/")[0].split(".")[0], db=db)
    altlexdb.ingest_mturk(data / "exports/mturk_spans.csv", "mturk", db=db)
    question = "step_1_select_the_valid_relations"
    altlexdb.ingest_crowdflower(data / "exports/crowdflower_relations.csv", "crowdflower", answer=question, db=db)
