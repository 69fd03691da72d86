"""Commands that train and score connective classifiers."""

from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

import altlexdb
from altlexdb.commands.options import CorpusName, Db, Format
from altlexdb.commands.output import show

Pairs = Annotated[
    list[str] | None,
    Option("--pairs", metavar="CORPUS", help="Paraphrases for bootstrapping and for KLD's class 'other'."),
]
Seed = Annotated[int, Option("--seed", help="The random seed.")]
_DEV = Option("--dev", metavar="CORPUS", help="Labels on which the settings are chosen.")


def train(
    corpus: Annotated[str | None, Argument(metavar="CORPUS", help="A labelled or mined corpus.")] = None,
    corpus_option: Annotated[str | None, Option("--corpus", hidden=True)] = None,
    name: Annotated[str | None, Option("--name", "--model", help="The model's name. Default: CORPUS-KIND.")] = None,
    kind: Annotated[str, Option(help="svm, logistic, commonest or encoder.")] = "svm",
    features: Annotated[
        str, Option(help="Any of conn, kld, framenet, wordnet, verbnet, ls (those three), inter and all.")
    ] = "kld,ls,inter",
    dev: Annotated[str | None, _DEV] = None,
    exclude: Annotated[
        list[str] | None, Option("--exclude", metavar="CORPUS", help="Drop the sentences that occur in it.")
    ] = None,
    pairs: Pairs = None,
    rounds: Annotated[int, Option(help="The most rounds of bootstrapping; needs --dev.")] = 0,
    alpha: Annotated[list[float] | None, Option(help="A penalty for the grid search; may be repeated.")] = None,
    epochs: Annotated[int, Option(help="Passes over the examples, for an encoder.")] = 3,
    seed: Seed = 0,
    format: Format = "table",
    db: Db = None,
) -> None:
    """Fit a classifier of causal connectives."""
    named = {corpus, corpus_option} - {None}
    if len(named) != 1:
        raise BadParameter("name one corpus to train on")
    trained = altlexdb.train_connectives(
        corpus or corpus_option or "",
        name=name,
        kind=kind,
        features=features,
        dev=dev,
        exclude=exclude or (),
        pairs=pairs or (),
        rounds=rounds,
        alphas=alpha or (),
        epochs=epochs,
        seed=seed,
        db=db,
    )
    show(trained, format)


def evaluate(
    corpus: CorpusName,
    model: Annotated[str | None, Option(help="encoder (the default), linear, or a model that you trained.")] = None,
    format: Format = "table",
    db: Db = None,
) -> None:
    """Score a model on a corpus's labels."""
    show(altlexdb.evaluate(corpus, model, db=db), format)


def reproduce(
    corpus: CorpusName,
    dev: Annotated[str, _DEV],
    test: Annotated[str, Option("--test", metavar="CORPUS", help="Labels on which the systems are scored.")],
    pairs: Pairs = None,
    bootstrapped: Annotated[
        str | None, Option(metavar="CORPUS", help="Also train on this corpus, which is bootstrapped already.")
    ] = None,
    seed: Seed = 0,
    format: Format = "table",
    db: Db = None,
) -> None:
    """Tables 3 and 4 of Hidey and McKeown."""
    table = altlexdb.reproduce(
        corpus, dev=dev, test=test, pairs=pairs or (), bootstrapped=bootstrapped, seed=seed, db=db
    )
    brief = "table model accuracy precision recall f1 f1_low f1_high p_commonest p_conn paper_f1"
    show(table, format, brief=brief.split())


def lexicons(
    output: Annotated[
        Path | None, Option(metavar="FOLDER", help="Write Parquet files here, and leave the store alone.")
    ] = None,
    format: Format = "table",
    db: Db = None,
) -> None:
    """Derive the lexicon tables again from nltk's data."""
    show(altlexdb.rebuild_lexicons(output, db=db), format)
