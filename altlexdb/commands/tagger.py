"""Commands that train and apply span taggers."""

from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

import altlexdb
from altlexdb.commands.options import CorpusName, Db, Format, Raw
from altlexdb.commands.output import show


def train(
    corpus: Annotated[str | None, Argument(metavar="CORPUS", help="A corpus with spans.")] = None,
    corpus_option: Annotated[str | None, Option("--corpus", hidden=True)] = None,
    name: Annotated[str | None, Option("--name", "--model", help="Its name. Default: CORPUS-KIND-tagger.")] = None,
    kind: Annotated[str | None, Option(help="bilstm (the default) or encoder.")] = None,
    spans: Annotated[
        str | None, Option(help="2-match, 3-match …, consensus or expert. Default: 2-match, or expert without a crowd.")
    ] = None,
    label: Annotated[list[str] | None, Option(help="A label to learn; may be repeated. Default: all.")] = None,
    holdout: Annotated[float, Option(help="The largest share of the documents to keep back for evaluate.")] = 0.2,
    limit: Annotated[int | None, Option(help="Learn from at most this many documents, to save time.")] = None,
    vectors: Annotated[Path | None, Option(metavar="FILE", help="Word vectors for the BiLSTM, as text.")] = None,
    encoder: Annotated[
        str | None, Option(help="A Hugging Face model or a folder. Default: DistilRoBERTa, or XLM-R for Japanese.")
    ] = None,
    keep_parentheses: Annotated[
        bool | None,
        Option("--keep-parentheses/--drop-parentheses", help="Default: drop them, unless spans lie in them."),
    ] = None,
    epochs: Annotated[int | None, Option(help="Passes over the documents. Default: by the corpus's size.")] = None,
    seed: Annotated[int, Option(help="The random seed, which also picks the held-out documents.")] = 0,
    format: Format = "table",
    db: Db = None,
) -> None:
    """Fit a tagger of spans. Needs the extra 'train'."""
    if len({corpus, corpus_option} - {None}) != 1:
        raise BadParameter("name one corpus to train on")
    trained = altlexdb.train_tagger(
        corpus or corpus_option or "",
        name=name,
        kind=kind,
        spans=spans,
        labels=label or (),
        holdout=holdout,
        limit=limit,
        vectors=vectors,
        encoder=encoder,
        keep_parentheses=keep_parentheses,
        epochs=epochs,
        seed=seed,
        db=db,
    )
    show(trained, format)


def tag(
    corpus: CorpusName,
    model: Annotated[str | None, Option(help="The tagger. Default: the store's only one.")] = None,
    again: Annotated[bool, Option("--again", help="Also redo the documents that it has tagged.")] = False,
    format: Format = "table",
    raw: Raw = False,
    db: Db = None,
) -> None:
    """Mark spans with a trained tagger, store them and print them."""
    show(altlexdb.tag(corpus, model, again=again, db=db), format, raw=raw)
