"""Load sentences, tokens and trees in bulk."""

from collections.abc import Iterable
from typing import NamedTuple

import polars as pl

from altlexdb.records import Sentence, Token
from altlexdb.store.connection import Connection
from altlexdb.store.rows import insert, registered, reserve_ids

_TOKEN_TYPES = {
    name: pl.Int32 if name in ("start_char", "end_char", "head", "chunk") else pl.String for name in Token._fields
}
_SENTENCE_TYPES = {
    "document_id": pl.Int64,
    "start_char": pl.Int32,
    "end_char": pl.Int32,
    "text": pl.String,
    "tree": pl.String,
    "length": pl.Int32,
}


class Parses(NamedTuple):
    """Parsed documents as frames. Each sentence owns the next `length` rows of `tokens`."""

    documents: pl.DataFrame
    sentences: pl.DataFrame
    tokens: pl.DataFrame


class ParsedText(NamedTuple):
    """A document, or the part of one that starts at `offset`, with its sentences."""

    document_id: int
    text: str
    offset: int
    parser: str
    scheme: str
    sentences: list[Sentence]


def frame_parses(texts: Iterable[ParsedText]) -> Parses:
    documents, sentences, tokens = [], [], []
    for part in texts:
        documents.append((part.document_id, part.parser, part.scheme))
        for words, tree in part.sentences:
            start, end = words[0].start_char, words[-1].end_char
            text = part.text[start - part.offset : end - part.offset]
            sentences.append((part.document_id, start, end, text, tree, len(words)))
            tokens += words
    return Parses(
        pl.DataFrame(documents, {"document_id": pl.Int64, "parser": pl.String, "scheme": pl.String}, orient="row"),
        pl.DataFrame(sentences, _SENTENCE_TYPES, orient="row"),
        pl.DataFrame(list(zip(*tokens, strict=True)), _TOKEN_TYPES, orient="col"),
    )


def store_parses(con: Connection, batches: list[Parses]) -> int:
    """Store whole documents' parses, and return the number of sentences.

    A document that another process has parsed or replaced meanwhile is left out.
    """
    documents, sentences, tokens = (pl.concat(frames, rechunk=True) for frames in zip(*batches, strict=True))
    with registered(con, parsed=documents.unique("document_id")):
        waiting = con.sql(
            "select document_id from documents semi join parsed using (document_id) where parser is null"
        ).pl()["document_id"]
        con.execute(
            """
            update documents set parser = parsed.parser, scheme = parsed.scheme
            from parsed where documents.document_id = parsed.document_id and documents.parser is null
            """
        )
    first = reserve_ids(con, "sentence_id", sentences.height)
    sentences = sentences.with_columns(
        sentence_id=pl.int_range(first, first + pl.len()),
        position=pl.int_range(pl.len()).over("document_id"),
        wanted=pl.col("document_id").is_in(waiting.implode()),
    )
    places = sentences.select("sentence_id", "wanted", position=pl.int_ranges("length")).explode("position")
    sentences = sentences.filter("wanted")
    insert(con, "sentences", sentences.drop("tree", "length", "wanted"))
    insert(con, "tokens", tokens.hstack(places).filter("wanted").drop("wanted"))
    insert(con, "trees", sentences.select("sentence_id", "tree").drop_nulls())
    return sentences.height
