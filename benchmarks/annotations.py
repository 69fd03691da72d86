"""Reading annotations, and agreement from brat files beside bratiaa."""

import sys
from pathlib import Path

import polars as pl

import altlexdb
from benchmarks.harness import Bench

_MEAN_OF_PAIRS = "select avg(f1) from pair_agreement where corpus = '{}' and measure = 'exact'"
# By itself bratiaa keeps only the documents that every annotator has, so it is told which files there are.
_PEER = """
import collections, pathlib, sys, bratiaa
def documents(root):
    files = collections.defaultdict(list)
    for path in sorted(pathlib.Path(root).glob("*/*.ann")):
        files[path.name].append(bratiaa.AnnFile(path.parent.name, path))
    for name, annotations in files.items():
        document = bratiaa.Document(annotations[0].ann_path.with_suffix(".txt"), name)
        document.ann_files = annotations
        yield document
score, _ = bratiaa.compute_f1_agreement(sys.argv[1], documents).mean_sd_total()
pathlib.Path(sys.argv[2]).write_text(str(score))
"""


def run(bench: Bench) -> None:
    documents, spans = _pico(bench)
    altlexdb.ingest_text(bench.folder / "documents.jsonl", "table", parse=False, db=bench.db)
    table = bench.folder / "crowd.csv"
    bench.cli(f"ingest spans, {spans.height:,} rows", "ingest", "spans", table, "--corpus", "table")
    bench.call("ingest spans, the same again", lambda: altlexdb.ingest_spans(table, "table", db=bench.db))
    bench.cli("export them as brat", "export", "table", bench.folder / "exported.zip", "--format", "brat")

    project = _write_brat(bench.folder / "project", documents, spans)
    query = _MEAN_OF_PAIRS.format("pico")
    reading = bench.cli("ingest brat, the same spans", "ingest", "brat", project, "--corpus", "pico")
    by_command = bench.cli("agreement, once stored", "sql", query)
    by_query = bench.sql("agreement, once stored", query)
    bench.record("Mean exact F1 of pairs", altlexdb.sql(query, db=bench.db).item())
    if bench.peers:
        score = bench.folder / "bratiaa.txt"
        peer = bench.command("bratiaa on the same files", sys.executable, "-c", _PEER, project, score)
        bench.record("Mean exact F1 of pairs, by bratiaa", float(score.read_text()))
        bench.record("Speed against bratiaa, from the files", peer / (reading + by_command), "×")
        bench.record("Speed against bratiaa, once stored, CLI", peer / by_command, "×")
        bench.record("Speed against bratiaa, once stored, SQL", peer / by_query, "×")
    if bench.scale == 1:
        altlexdb.ingest_brat(bench.data / "brat/four_annotators/example-project", "four", db=bench.db)
        score = altlexdb.sql(_MEAN_OF_PAIRS.format("four"), db=bench.db).item()
        bench.record("Mean exact F1 of pairs on four_annotators", score)


def _pico(bench: Bench) -> tuple[pl.DataFrame, pl.DataFrame]:
    source = bench.data / "crowd_spans/pico"

    def repeated(rows: pl.DataFrame, name: str) -> pl.DataFrame:
        return pl.concat(
            rows.with_columns(pl.format("{}-{}", name, pl.lit(copy)).alias(name)) for copy in range(bench.scale)
        )

    documents = repeated(pl.read_ndjson(source / "documents.jsonl"), "name")
    spans = repeated(pl.read_csv(source / "crowd.csv"), "document")
    documents.write_ndjson(bench.folder / "documents.jsonl")
    spans.write_csv(bench.folder / "crowd.csv")
    return documents, spans


def _write_brat(project: Path, documents: pl.DataFrame, spans: pl.DataFrame) -> Path:
    """Each abstract's first worker goes in the first folder, and so on, since bratiaa tabulates every pair."""
    texts = dict(documents.select("name", "text").rows())
    slot = pl.col("worker").rank("dense").over("document")
    readings = spans.with_columns(slot=slot).group_by("slot", "document").agg("label", "start", "end")
    for number, name, *marks in readings.iter_rows():
        path = project / f"annotator{number}" / f"{name}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text := texts[name], "utf-8")
        lines = (
            f"T{i}\t{label} {start} {end}\t{' '.join(text[start:end].splitlines())}\n"
            for i, (label, start, end) in enumerate(zip(*marks, strict=True), 1)
            if start is not None
        )
        path.with_suffix(".ann").write_text("".join(lines), "utf-8")
    labels = "\n".join(spans["label"].drop_nulls().unique())
    (project / "annotation.conf").write_text(f"[entities]\n{labels}\n[relations]\n[events]\n[attributes]\n")
    return project
