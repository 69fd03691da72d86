"""Commands that read Wikipedia dumps and align their sentences."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import altlexdb
from altlexdb.commands.options import Cluster, Corpus, Db, Format, InputPaths, Parse
from altlexdb.commands.output import show

_METHODS = "embedding, lexical, wiknet, penalised-wiknet, doc2vec or combined"
Source = Annotated[str, Argument(metavar="A", help="The corpus of original articles, such as English Wikipedia.")]
Target = Annotated[str, Argument(metavar="B", help="The corpus of rewritten articles, such as Simple Wikipedia.")]


def ingest(
    paths: InputPaths,
    corpus: Corpus,
    lead_only: Annotated[bool, Option("--lead-only", help="Keep only the text before the first heading.")] = False,
    title: Annotated[list[str] | None, Option(help="Keep this title. Can be repeated.")] = None,
    titles: Annotated[Path | None, Option(metavar="FILE", help="Keep the titles in this file, one a line.")] = None,
    titles_from: Annotated[str | None, Option(metavar="CORPUS", help="Keep the titles that this corpus has.")] = None,
    category: Annotated[list[str] | None, Option(help="Keep this category's articles. Can be repeated.")] = None,
    depth: Annotated[int, Option(help="How many levels of subcategories to keep too.")] = 0,
    parse: Parse = True,
    cluster: Cluster = None,
    db: Db = None,
) -> None:
    """MediaWiki XML dumps, plain or compressed, as clean text."""
    altlexdb.ingest_wikipedia(
        paths,
        corpus,
        lead_only=lead_only,
        titles=title or None,
        titles_file=titles,
        titles_from=titles_from,
        categories=category or None,
        depth=depth,
        parse=parse,
        cluster=cluster,
        db=db,
    )


def align(
    source: Source,
    target: Target,
    corpus: Corpus,
    method: Annotated[str, Option(help=f"{_METHODS}.")] = "embedding",
    threshold: Annotated[float | None, Option(help="The least score of a pair. Default: the tuned one.")] = None,
    penalty: Annotated[float | None, Option(help="WikNet's penalty for unmatched words (lambda).")] = None,
    doc2vec_threshold: Annotated[float | None, Option(help="Doc2Vec's threshold in the combined method.")] = None,
    cluster: Cluster = None,
    db: Db = None,
) -> None:
    """Pair articles by title, and find paraphrases of one or two sentences."""
    altlexdb.align_sentences(
        source,
        target,
        corpus,
        method=method,
        threshold=threshold,
        penalty=penalty,
        doc2vec_threshold=doc2vec_threshold,
        cluster=cluster,
        db=db,
    )


def tune(
    source: Source,
    target: Target,
    links: Annotated[Path, Option(metavar="FILE", help="True links: title, source_unit, target_unit.")],
    units: Annotated[Path, Option(metavar="FILE", help="Their sentences: title, side, unit, start, end.")],
    method: Annotated[list[str] | None, Option(help=f"Only this method: {_METHODS}. Can be repeated.")] = None,
    held_out: Annotated[float, Option(help="The share of articles to test on, and not tune on.")] = 0.4,
    format: Format = "table",
    cluster: Cluster = None,
    db: Db = None,
) -> None:
    """Tune the sentence aligners on true links, and print the paper's Table 1."""
    table = altlexdb.tune_alignment(
        source, target, links, units, methods=method, held_out=held_out, cluster=cluster, db=db
    )
    show(table, format)
