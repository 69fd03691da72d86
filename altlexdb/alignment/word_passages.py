"""A batch of passage pairs as flat arrays, so that the word aligner treats all pairs at once."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import polars as pl
from numpy.typing import NDArray

from altlexdb.locations import DATA

Indices = NDArray[np.intp]

MODEL = DATA / "word_aligner"
_CONTENT = ["NOUN", "PROPN", "VERB", "ADJ", "ADV", "NUM"]
# No token holds a space, so these cannot be mistaken for words.
_START, _END = " start", " end"


@dataclass
class Side:
    """The tokens of every source passage, or of every target passage, end to end.

    Each passage lies between a start mark and an end mark, which align like words. So every word
    has an aligned neighbour on both sides, and no look-up runs into the next passage.
    """

    pair: Indices
    position: Indices  # -1 for the start mark
    length: Indices  # of the token's passage
    word: Indices
    lemma: Indices
    pos: Indices
    tag: Indices
    dep: Indices
    head: Indices  # the root hangs on the start mark
    is_content: NDArray[np.bool_]
    is_punctuation: NDArray[np.bool_]
    is_determiner: NDArray[np.bool_]
    vector: Indices  # a row of word_vectors(); the last row, all zeros, for an unknown word
    bigrams: NDArray[np.uint64]  # the word's character bigrams, hashed to bits

    def __len__(self) -> int:
        return len(self.pair)


@cache
def word_vectors() -> tuple[dict[str, int], NDArray[np.float32]]:
    """Each known word's row, and the unit vectors."""
    table = pl.read_parquet(MODEL / "vectors.parquet")
    vectors = table["vector"].to_numpy().astype(np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    rows = {word: row for row, word in enumerate(table["word"].to_list())}
    return rows, np.vstack([vectors, np.zeros_like(vectors[:1])])


def encode_passages(tokens: pl.DataFrame) -> tuple[Side, Side]:
    """Encode rows of the passage_tokens macro. `pair` numbers the pairs in order of pair_id."""
    marked = _add_marks(tokens)
    vocabulary = pl.concat([marked["word"], marked["lemma"]]).unique()
    rows, _ = word_vectors()
    vectors = np.array([rows.get(word, -1) for word in vocabulary.to_list()])
    bigrams = _hash_bigrams(vocabulary)
    coded = marked.with_columns(
        pl.col("word", "lemma").cast(pl.Enum(vocabulary)).to_physical(),
        pl.col("pos", "tag", "dep").fill_null("").cast(pl.Categorical).to_physical(),
        is_content=pl.col("pos").is_in(_CONTENT).fill_null(True),
        is_punctuation=pl.col("pos").eq_missing("PUNCT"),
        is_determiner=pl.col("pos").eq_missing("DET"),
    )

    def side(name: str) -> Side:
        part = coded.filter(side=name).with_columns(
            pair=(pl.col("position") == -1).cum_sum().cast(pl.Int64) - 1,
            head=pl.int_range(pl.len()) - pl.col("position") + pl.col("head").fill_null(-1),
        )
        columns = {column.name: column.to_numpy() for column in part.drop("pair_id", "side")}
        own = vectors[columns["word"]]
        vector = np.where(own >= 0, own, vectors[columns["lemma"]])
        length = np.bincount(columns["pair"])[columns["pair"]] - 2
        return Side(**columns, length=length, vector=vector, bigrams=bigrams[columns["word"]])

    return side("source"), side("target")


def equal_keys(left: Indices, right: Indices) -> tuple[Indices, Indices]:
    """Every (i, j) with left[i] == right[j], in order of i and then j."""
    order = np.argsort(right, kind="stable")
    ordered = right[order]
    first = np.searchsorted(ordered, left)
    counts = np.searchsorted(ordered, left, "right") - first
    i = np.repeat(np.arange(len(left)), counts)
    return i, order[np.arange(len(i)) - (np.cumsum(counts) - counts - first)[i]]


def group_max(groups: Indices, values: NDArray[np.floating]) -> NDArray[np.floating]:
    """For each value, the greatest in its group."""
    greatest = np.full(groups.max(initial=0) + 1, -np.inf, values.dtype)
    np.maximum.at(greatest, groups, values)
    return greatest[groups]


def _add_marks(tokens: pl.DataFrame) -> pl.DataFrame:
    words = tokens.select("pair_id", "side", "position", "word", "lemma", "pos", "tag", "dep", "head")
    passages = words.select("pair_id").unique().join(pl.DataFrame({"side": ["source", "target"]}), how="cross")
    marks = [
        passages.with_columns(position=pl.lit(position, pl.Int64), word=pl.lit(mark), lemma=pl.lit(mark))
        for mark, position in ((_START, -1), (_END, 2**31))
    ]
    return pl.concat([words, *marks], how="diagonal_relaxed").sort("pair_id", "position")


def _hash_bigrams(words: pl.Series) -> NDArray[np.uint64]:
    """One bit for each pair of adjacent bytes in each word, a space before and after it included."""
    text = np.frombuffer(f" {' '.join(words.to_list())} ".encode(), np.uint8).astype(np.uint32)
    # Fibonacci hashing: the product's top six bits.
    bits = np.uint64(1) << ((text[:-1] << 8 | text[1:]) * np.uint32(0x9E3779B1) >> 26)
    sizes = words.str.len_bytes().to_numpy().astype(np.intp) + 1
    return np.bitwise_or.reduceat(bits, np.cumsum(sizes) - sizes)
