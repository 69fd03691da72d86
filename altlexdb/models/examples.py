"""Labelled connectives to learn from, kept apart from those that a model is scored on.

A frame of examples has a row for each connective. The two sides of a pair share their `example` number.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import polars as pl

from altlexdb.errors import AltlexError
from altlexdb.mining.connectives import prepare_pairs
from altlexdb.parsing.corpus import parse
from altlexdb.progress import log
from altlexdb.store.connection import Connection, Database, reading
from altlexdb.store.rows import require_corpus, scalar

_GIVEN = """
    select
        dense_rank() over (order by pair_number, if(pair_number is null, (document, start_char, end_char), null))
            as example,
        * exclude (document)
    from labelled_connectives where corpus = $1
"""
_DISTANT = "with mined as (from distant_labels where corpus = $1) from pair_sides('mined')"
_LABELLED_CORPORA = "select distinct corpus from connective_labels join documents using (document_id)"


@dataclass(frozen=True)
class TrainingData:
    examples: pl.DataFrame
    dev: pl.DataFrame | None
    held_out: set[int]  # the keys of the sentences that no model may learn from
    pair_corpora: list[str]  # the mined corpora that bootstrapping searches
    others: pl.DataFrame  # their aligned phrases that no seed labels, as rows of classed_phrases


def read_training_data(
    corpus: str, dev: str | None, exclude: Sequence[str], pairs: Sequence[str], db: Database
) -> TrainingData:
    labelled = read_examples(corpus, db)
    held_out = _held_out_sentences(labelled, corpus, [*exclude, *filter(None, [dev])], db)
    examples = without_sentences(labelled, held_out)
    _require_both_classes(examples, corpus)
    dev_examples = read_examples(dev, db) if dev else None
    if dev_examples is not None and not dev_examples["is_causal"].any():
        raise AltlexError(f"{dev!r} has no causal label, so it has no F1 to choose by")
    for name in pairs:
        prepare_pairs(name, db=db)
    with reading(db) as con:
        is_mined = scalar(con, "select count(*) from pair_words where corpus = ?", [corpus])
        pair_corpora = sorted({*pairs, corpus} if is_mined else {*pairs})
        query = "from classed_phrases where corpus = ? and class = 'other'"
        others = pl.concat(con.sql(query, params=[name]).pl() for name in pair_corpora or [corpus])
    return TrainingData(examples, dev_examples, held_out, pair_corpora, others)


def query_examples(con: Connection, query: str, *parameters: object) -> pl.DataFrame:
    """The rows of a query shaped like `pair_sides`, in a fixed order, with phrases and sentence keys."""
    return con.sql(
        f"""
        with chosen as ({query})
        select example, pair_number, side, sentence_id, start_char, end_char, is_causal, direction, phrase, sentence_key
        from span_texts('chosen') order by example, side
        """,
        params=list(parameters),
    ).pl()


def read_examples(corpus: str, db: Database) -> pl.DataFrame:
    """A corpus's given labels, parsed if need be, or else its distant labels."""
    with reading(db) as con:
        require_corpus(con, corpus)
        is_labelled = scalar(con, f"select ? in ({_LABELLED_CORPORA})", [corpus])
    if is_labelled:
        parse(corpus, db=db)
    with reading(db) as con:
        examples = query_examples(con, _GIVEN if is_labelled else _DISTANT, corpus)
    if examples.is_empty():
        raise AltlexError(
            f"the corpus {corpus!r} has no labelled connectives; "
            "add them with `ingest altlex`, or run `mine` on a corpus of pairs"
        )
    return examples


def _held_out_sentences(training: pl.DataFrame, corpus: str, named: Collection[str], db: Database) -> set[int]:
    """The keys of the sentences that training must not see.

    They are those of the named corpora, and of any other that looks like a test set: it has labels but no
    pairs, and is not mostly a copy of the training data, nor the training data of it.
    """
    if corpus in named:
        raise AltlexError(f"{corpus!r} cannot be both the training corpus and one that is held out")
    with reading(db) as con:
        unpaired = con.execute(f"{_LABELLED_CORPORA} except select corpus from pairs").fetchall()
    learned, held_out = set(training["sentence_key"]), set[int]()
    for other in sorted({*named, *(name for (name,) in unpaired)} - {corpus}):
        keys = _sentence_keys(other, db)
        shared = len(keys & learned)
        if other in named or 2 * shared <= min(len(keys), len(learned)):
            held_out |= keys
            if shared:
                log.info("training sentences dropped because they occur in %s: %d", other, shared)
    return held_out


def _sentence_keys(corpus: str, db: Database) -> set[int]:
    parse(corpus, db=db)
    with reading(db) as con:
        keys = con.sql(
            "with whole as (select sentence_id, start_char, end_char from sentences join documents using (document_id) "
            "where corpus = ?) select sentence_key from span_texts('whole')",
            params=[corpus],
        )
        return set(keys.pl().to_series())


def without_sentences(examples: pl.DataFrame, keys: Collection[int]) -> pl.DataFrame:
    """Drop the examples in those sentences, and their paraphrases with them."""
    return examples.filter(~pl.col("sentence_key").is_in(list(keys)).any().over("example"))


def _require_both_classes(examples: pl.DataFrame, corpus: str) -> None:
    if examples.is_empty():
        raise AltlexError(f"every labelled sentence of {corpus!r} also occurs in a corpus that is held out")
    if examples["is_causal"].n_unique() < 2:
        only = "causal" if examples["is_causal"][0] else "non-causal"
        raise AltlexError(f"every usable label of {corpus!r} is {only}, but training needs both classes")
