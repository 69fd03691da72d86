"""Start-up, ingestion, the single writer, a cluster, whole-corpus export, and a small corpus beside a huge one."""

import json
import os
import pickle
import resource
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator
from itertools import cycle, islice
from pathlib import Path
from typing import Any
from unittest import mock

import polars as pl

import altlexdb
from altlexdb.execution import batched, core_count
from altlexdb.parsing import corpus
from altlexdb.parsing.download import english_model
from altlexdb.readers.text import read_texts
from benchmarks.harness import Bench

_BARE_LOOP = """
import json, sys, spacy
texts = (json.loads(line)["text"] for line in open(sys.argv[2], encoding="utf-8"))
sum(len(list(doc.sents)) for doc in spacy.load(sys.argv[1]).pipe(texts, n_process=int(sys.argv[3]), batch_size=20))
"""
_BARE_CONLLU = """
import pathlib, sys, conllu
[conllu.parse(path.read_text("utf-8")) for path in pathlib.Path(sys.argv[1]).rglob("*.conllu")]
"""
_SMALL = "join documents using (document_id) where corpus = 'small'"
_QUERIES = {
    "lemma counts": f"select lemma, count(*) from tokens join sentences using (sentence_id) {_SMALL} group by all",
    "subjects": f"select syntax.text from syntax join sentences using (sentence_id) {_SMALL} and dep = 'nsubj'",
    "causal_relations": "from causal_relations where corpus = 'small'",
}


def run(bench: Bench) -> None:
    abstracts = [document.text for document in read_texts(next(bench.data.glob("crowd_spans/pico/documents.jsonl*")))]
    start_up(bench)
    parsing(bench, abstracts[: 400 * bench.scale])
    reading(bench, abstracts)
    huge = writer(bench, abstracts)
    small_beside_huge(bench, huge)
    bundle(bench, huge)


def write_texts(path: Path, texts: Iterable[str]) -> Path:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps({"text": text}) + "\n" for text in texts)
    return path


def count(db: Path, table: str = "sentences") -> int:
    return altlexdb.sql(f"select count(*) from {table}", db=db).item()


def child_seconds() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def start_up(bench: Bench) -> None:
    def median(*arguments: object) -> float:
        seconds = []
        for _ in range(7):
            start = time.perf_counter()
            subprocess.run([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL, check=True)
            seconds.append(time.perf_counter() - start)
        return statistics.median(seconds)

    altlexdb.sql("select 1", write=True, db=bench.db)
    bench.call("create a store", lambda: altlexdb.sql("select 1", write=True, db=bench.folder / "new.duckdb"))
    bare = median("-c", "import duckdb; print(duckdb.sql('select 1').fetchall())")
    bench.record("Python and duckdb alone, select 1", bare, "s")
    bench.record("sql 'select 1'", median("-m", "altlexdb", "sql", "select 1", "--db", bench.db) / bare, "x that")
    bench.record("--help", median("-m", "altlexdb", "--help") / bare, "x that")


def parsing(bench: Bench, texts: list[str]) -> None:
    """Whole processes are timed, imports and the model's loading included."""
    path = write_texts(bench.folder / "abstracts.jsonl", texts)
    empty, before = bench.db.stat().st_size, child_seconds()
    ours = bench.cli(f"ingest text, {len(texts):,} abstracts", "ingest", "text", path, "--corpus", "abstracts")
    sentences = count(bench.db)
    bench.record("ingest text", sentences / ours, "sentences/s")
    bench.record("processor time", 1000 * (child_seconds() - before) / sentences, "core-ms/sentence")
    # The file grows in blocks of 256 KB, which inflates this figure at scale 1.
    bench.record("disk", (bench.db.stat().st_size - empty) / sentences, "bytes/sentence")
    bench.record("sentence length", count(bench.db, "tokens") / sentences, "tokens")
    if not bench.peers:
        return
    bare = bench.command("bare nlp.pipe", sys.executable, "-c", _BARE_LOOP, english_model(), path, core_count())
    bench.record("ingest text against nlp.pipe", bare / ours, "x the speed")

    from distributed import LocalCluster

    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=core_count(), **options) as cluster:
        address = cluster.scheduler_address
        bench.cli("the same on Dask workers", "ingest", "text", path, "--corpus", "again", "--cluster", address)


def reading(bench: Bench, abstracts: list[str]) -> None:
    db = bench.folder / "read.duckdb"
    path = write_texts(bench.folder / "many.jsonl", islice(cycle(abstracts), 50_000 * bench.scale))
    name = f"ingest text --no-parse, {path.stat().st_size / 1e6:,.0f} MB"
    bench.cli(name, "ingest", "text", path, "--corpus", "many", "--no-parse", "--db", db)
    bench.cli("the same again", "ingest", "text", path, "--corpus", "many", "--no-parse", "--db", db)
    path.unlink()
    db.unlink()

    folder = bench.folder / "conllu"
    folder.mkdir()
    for copy in range(5 * bench.scale):
        for file in bench.data.glob("parses/gum/*.conllu"):
            text = file.read_text("utf-8").replace("# newdoc id = ", f"# newdoc id = {copy}-")
            (folder / f"{copy}-{file.name}").write_text(text, "utf-8")
    seconds = bench.cli("ingest conllu", "ingest", "conllu", folder, "--corpus", "gum", "--db", db)
    bench.record("ingest conllu", count(db, "tokens") / seconds, "tokens/s")
    if bench.peers:
        bench.command("conllu.parse, storing nothing", sys.executable, "-c", _BARE_CONLLU, folder)
    bench.cli("export as CoNLL-U", "export", "gum", bench.folder / "gum.conllu", "--db", db)


def writer(bench: Bench, abstracts: list[str]) -> Path:
    """All that the client does: it reads text, cuts tasks, unpickles results and commits. Parses are replayed."""
    db = bench.folder / "huge.duckdb"
    articles = ["\n\n".join(group) for group in islice(batched(abstracts, len, 20_000), 6)]
    path = write_texts(bench.folder / "huge.jsonl", islice(cycle(articles), 1500 * bench.scale))
    altlexdb.ingest_text(path, "huge", parse=False, db=db)
    results = {}
    for article in articles:
        task = [corpus.Paragraph(0, "en", False, *part, True) for part in corpus.split_paragraphs(article)]
        results[task[0].text] = pickle.dumps(corpus.parse_task(task)[0])

    def replay(_function: Any, tasks: Iterable[list[corpus.Paragraph]], _cluster: None) -> Iterator[Any]:
        for task in tasks:
            documents, sentences, tokens = parses = pickle.loads(results[task[0].text])
            own = pl.lit(task[0].document_id, pl.Int64).alias("document_id")
            yield type(parses)(documents.with_columns(own), sentences.with_columns(own), tokens), 1, True

    with mock.patch.object(corpus, "run_tasks", replay):
        seconds = bench.call("the single writer", lambda: altlexdb.parse("huge", db=db))
    bench.record(f"the single writer, {count(db):,} sentences", count(db) / seconds, "sentences/s")
    bench.cli("check", "check", "--db", db)
    return db


def small_beside_huge(bench: Bench, huge: Path) -> None:
    texts = [document.text for document in read_texts(bench.data / "wiki_pairs/english.jsonl")]
    path = write_texts(bench.folder / "small.jsonl", texts[:20])
    altlexdb.detect(path, "warm", db=bench.folder / "warm.duckdb")
    for place, db in (("alone", bench.folder / "small.duckdb"), ("beside the huge one", huge)):
        bench.call(f"small corpus {place}: detect", lambda db=db: altlexdb.detect(path, "small", db=db))
        for name, query in _QUERIES.items():
            bench.sql(f"small corpus {place}: {name}", query, db)
        folder = bench.folder / "small"
        bench.call(
            f"small corpus {place}: export --all", lambda db=db, to=folder: altlexdb.export_all(to, "small", db=db)
        )
        copy = shutil.copy(db, bench.folder / "dropped.duckdb")
        bench.call(f"small corpus {place}: drop", lambda db=copy: altlexdb.drop("small", db=db))


def bundle(bench: Bench, huge: Path) -> None:
    folder, restored = bench.folder / "bundle", bench.folder / "restored.duckdb"
    bench.cli("export --all", "export", "--all", folder, "--db", huge)
    bench.cli("ingest the bundle", "ingest", folder, "--db", restored)
    assert count(restored, "tokens") == count(huge, "tokens")
    if bench.peers:
        os.environ["HF_HUB_OFFLINE"] = "1"
        import datasets
        import pandas

        datasets.disable_progress_bars()
        small = bench.folder / "small"
        for file in small.rglob("*.parquet"):
            loaded = datasets.load_dataset(str(small), file.stem, split="train", cache_dir=str(bench.folder / "cache"))
            assert len(loaded) == len(pandas.read_parquet(file)) == len(pl.read_parquet(file))
        bench.record("files that load in polars, pandas and datasets", len(list(small.rglob("*.parquet"))))
