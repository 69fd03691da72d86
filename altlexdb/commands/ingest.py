"""Commands that read text and parses."""

from pathlib import Path
from typing import Annotated

from typer import Argument

import altlexdb
from altlexdb.commands.options import Cluster, Corpus, CorpusName, Db, InputPaths, Language, Parse, Tokenized


def text(
    paths: InputPaths,
    corpus: Corpus,
    parse: Parse = True,
    language: Language = "en",
    tokenized: Tokenized = False,
    cluster: Cluster = None,
    db: Db = None,
) -> None:
    """Text files, folders, stdin (-), and tables with a text column."""
    altlexdb.ingest_text(paths, corpus, parse=parse, language=language, tokenized=tokenized, cluster=cluster, db=db)


def altlex(paths: InputPaths, corpus: Corpus, parse: Parse = True, cluster: Cluster = None, db: Db = None) -> None:
    """Labelled connectives, in either layout that Hidey and McKeown published."""
    altlexdb.ingest_altlex(paths, corpus, parse=parse, cluster=cluster, db=db)


def pairs(
    file: Annotated[Path, Argument(help="A source passage, a tab and a target passage on each line.")],
    corpus: Corpus,
    tokenized: Tokenized = False,
    parse: Parse = True,
    cluster: Cluster = None,
    db: Db = None,
) -> None:
    """Parallel text, one pair of passages a line."""
    altlexdb.ingest_pairs(file, corpus, tokenized=tokenized, parse=parse, cluster=cluster, db=db)


def parse(corpus: CorpusName, cluster: Cluster = None, db: Db = None) -> None:
    """Parse the documents that were ingested with --no-parse."""
    altlexdb.parse(corpus, cluster=cluster, db=db)


def conllu(paths: InputPaths, corpus: Corpus, language: Language = "en", db: Db = None) -> None:
    """CoNLL-U files, keeping their parses."""
    altlexdb.ingest_conllu(paths, corpus, language=language, db=db)


def corenlp(paths: InputPaths, corpus: Corpus, db: Db = None) -> None:
    """CoreNLP's JSON output, keeping its parses and trees."""
    altlexdb.ingest_corenlp(paths, corpus, db=db)


def bundle(folder: Annotated[Path, Argument(help="A folder that export --all wrote.")], db: Db = None) -> None:
    """Whole corpora, as export --all wrote them."""
    altlexdb.ingest_bundle(folder, db=db)
