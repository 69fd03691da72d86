"""Reading a large dump beside wikiextractor, and the speed and accuracy of sentence alignment."""

import bz2
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import polars as pl

import altlexdb
from altlexdb.alignment.sentence_scores import score_passages
from altlexdb.execution import core_count
from altlexdb.readers.files import input_file
from altlexdb.readers.sentence_links import read_sentence_links
from benchmarks.harness import Bench

COPIES = 25


def run(bench: Bench) -> None:
    _dumps(bench)
    _alignment(bench)


def _large_dump(bench: Bench) -> tuple[Path, Path]:
    """A multistream dump of retitled copies of the English excerpt, and a list of one title in thirty."""
    excerpt = bz2.decompress((bench.data / "mediawiki" / "enwiki.xml.bz2").read_bytes())
    start, end = excerpt.index(b"  <page>"), excerpt.rindex(b"</mediawiki>")
    copies = range(COPIES * bench.scale)

    def stream(copy: int) -> bytes:
        pages = excerpt[start:end].replace(b"</title>", b" %d</title>" % copy)
        return bz2.compress(pages.replace(b"</ns>\n    <id>", b"</ns>\n    <id>%d0" % (copy + 1)))

    dump, listed = bench.folder / "large.xml.bz2", bench.folder / "titles.txt"
    with dump.open("wb") as file, ThreadPoolExecutor(core_count()) as threads:
        file.write(bz2.compress(excerpt[:start]))
        file.writelines(threads.map(stream, copies))
        file.write(bz2.compress(excerpt[end:]))
    titles = [b"%s %d" % (title, copy) for copy in copies for title in re.findall(rb"<title>(.*?)<", excerpt)]
    listed.write_bytes(b"\n".join(titles[::30]))
    bench.record("Dump, uncompressed", (end - start) * len(copies) / 1e6, "MB")
    return dump, listed


def _dumps(bench: Bench) -> None:
    dump, titles = _large_dump(bench)
    ingest = ("ingest", "wikipedia", dump, "--corpus", "w", "--no-parse", "--db")
    filtered = bench.cli("Ingest one title in thirty", *ingest, bench.folder / "some.duckdb", "--titles", titles)
    everything = bench.cli("Ingest every article", *ingest, bench.folder / "all.duckdb")
    bench.call(
        "Ingest one title in thirty",
        lambda: altlexdb.ingest_wikipedia(dump, "w", titles_file=titles, parse=False, db=bench.folder / "api.duckdb"),
    )
    if bench.peers:
        # Expanding templates, its default, would add a second pass over the dump.
        options = ("--no-templates", "--quiet", "--processes", core_count(), "-o", bench.folder / "extracted")
        peer = bench.command("wikiextractor", sys.executable, "-m", "wikiextractor.WikiExtractor", *options, dump)
        bench.record("Speed against wikiextractor, one title in thirty", peer / filtered, "×")
        bench.record("Speed against wikiextractor, every article", peer / everything, "×")


def _alignment(bench: Bench) -> None:
    folder = bench.data / "sentence_links"
    for side in ("english", "simple"):
        articles = pl.read_ndjson(folder / f"{side}.jsonl")
        copies = [articles.with_columns(pl.col("title") + "+" * copy) for copy in range(bench.scale)]
        pl.concat(copies).write_ndjson(bench.folder / f"{side}.jsonl")
        altlexdb.ingest_text(bench.folder / f"{side}.jsonl", side, db=bench.db)
    bench.cli("Align parsed articles", "align", "sentences", "english", "simple", "--corpus", "default")
    bench.call("Align parsed articles", lambda: altlexdb.align_sentences("english", "simple", "api", db=bench.db))
    bench.cli("Align them, lexical", "align", "sentences", "english", "simple", "--corpus", "x", "--method", "lexical")
    query = "from aligned_passages where corpus = 'default'"
    bench.sql("Read the aligned passages", query)

    links, units = read_sentence_links(input_file(folder / "links.csv"), input_file(folder / "units.csv"))
    held_out = pl.col("title").is_in([title for i, title in enumerate(sorted(set(units["title"]))) if i % 5 in (1, 3)])
    scores = score_passages(altlexdb.sql(query, db=bench.db).filter(held_out), links.filter(held_out), units)
    bench.record("Default aligner, F1 on held-out articles", scores["f1"].item())
    table = altlexdb.tune_alignment("english", "simple", folder / "links.csv", folder / "units.csv", db=bench.db)
    for row in table.iter_rows(named=True):
        bench.record(f"Table 1, {row['method']}: max F1 on the tuning articles", row["max_f1"])
        bench.record(f"Table 1, {row['method']}: F1 on held-out articles", row["f1"])
