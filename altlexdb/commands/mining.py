"""Commands that link words and mine connectives."""

from typing import Annotated

from typer import Option

import altlexdb
from altlexdb.commands.options import Cluster, Corpus, CorpusName, Db, Format, InputPaths
from altlexdb.commands.output import show


def words(corpus: CorpusName, cluster: Cluster = None, format: Format = "table", db: Db = None) -> None:
    """Link the words of each pair, filling word_links."""
    show(altlexdb.align_words(corpus, cluster=cluster, db=db), format)


def mine(corpus: CorpusName, cluster: Cluster = None, format: Format = "table", db: Db = None) -> None:
    """Label the phrases that are aligned to seeds, and print the ranked lexicon."""
    show(altlexdb.mine(corpus, cluster=cluster, db=db), format)


def trees(
    paths: InputPaths,
    corpus: Corpus,
    attach: Annotated[
        bool, Option("--attach", help="Give the trees to the corpus's sentences that have the same tokens.")
    ] = False,
    cluster: Cluster = None,
    db: Db = None,
) -> None:
    """Constituency trees in Penn Treebank brackets."""
    altlexdb.ingest_trees(paths, corpus, attach=attach, cluster=cluster, db=db)


def constituents(corpus: CorpusName, format: Format = "table", db: Db = None) -> None:
    """Fill the constituents table for a corpus, from its trees or else its dependencies."""
    show(altlexdb.derive_constituents(corpus, db=db), format)
