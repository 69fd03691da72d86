"""Cut texts into words without a parser, and measure how often the crowd marks each kind of word."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

# Scripts without spaces are cut at each ideograph and at each change of script.
_WORD = r"\s*(?:\p{Han}|\p{Hiragana}+|[\p{Katakana}ー]+|[\w--[\p{Han}\p{Hiragana}\p{Katakana}]]+|\S)"
# Each context starts with this many imaginary words that are marked at the usual rate.
_PRIOR_WORDS = 2


class Words:
    """The words of many texts, with offsets into the texts as joined by line breaks.

    In `table`, a word is `spaced` if white space comes before it, and `opens` if it starts a sentence.
    """

    def __init__(self, texts: pl.Series) -> None:
        lengths = texts.str.len_chars().cast(pl.Int64).to_numpy() + 1
        self.text_starts: Ints = np.cumsum(lengths) - lengths
        self.size = int(lengths.sum())
        piece, word = pl.col("piece"), pl.col("word")
        after_stop = (word.shift() == "。") | ((word.shift() == ".") & pl.col("spaced"))
        opens = (pl.col("document") != pl.col("document").shift()) | pl.col("new_line") | after_stop
        self.table = (
            pl.DataFrame({"piece": texts.str.extract_all(_WORD), "base": self.text_starts})
            .with_row_index("document")
            .explode("piece")
            .drop_nulls()
            .select(
                "document",
                word=piece.str.strip_chars_start(),
                new_line=piece.str.contains("\n", literal=True),
                end=pl.col("base") + piece.str.len_chars().cum_sum().over("document"),
            )
            .with_columns(start=pl.col("end") - word.str.len_chars())
            .with_columns(spaced=(pl.col("start") != pl.col("end").shift()).fill_null(True))
            .with_columns(opens=opens.fill_null(True))
        )
        self.starts: Ints = self.table["start"].to_numpy()
        self.ends: Ints = self.table["end"].to_numpy()
        self.counts: Ints = np.bincount(self.table["document"].to_numpy(), minlength=len(texts))

    def touched(self, starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
        """The range of words that each stretch of characters overlaps."""
        return np.searchsorted(self.ends, starts, "right"), np.searchsorted(self.starts, ends)

    def trim(self, starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
        """Stretches without the white space at their edges. Each must touch a word."""
        first, last = self.touched(starts, ends)
        return np.maximum(starts, self.starts[first]), np.minimum(ends, self.ends[last - 1])

    def is_tokenized(self) -> bool:
        """Whether most commas and full stops stand apart, as they do after a tokeniser."""
        stops = pl.col("word").is_in([",", "."]) & pl.col("spaced").shift(-1).fill_null(True)
        apart = self.table.filter(stops)["spaced"]
        return 2 * apart.sum() > len(apart)

    def token_bounds(self) -> tuple[Ints, Ints]:
        """For each word, where its space-separated token starts and ends."""
        token = pl.col("spaced").cum_sum()
        bounds = self.table.select(pl.col("start").first().over(token), pl.col("end").last().over(token))
        return bounds["start"].to_numpy(), bounds["end"].to_numpy()

    def rates(self, words: Ints, labels: Ints, marked: Floats) -> Iterator[Floats]:
        """For each context of some words, how much more often than usual *other* words in it bear the label.

        The words come in order of label, and those not listed count as unmarked. The values are log odds ratios.
        """
        usual = (np.bincount(labels, marked)[labels] + 1) / (len(self.starts) + 2)
        cuts = np.flatnonzero(np.diff(labels)) + 1
        for context, totals in self._contexts:
            kinds = context[words]
            by_label = zip(np.split(kinds, cuts), np.split(marked, cuts), strict=True)
            others = np.concatenate([np.bincount(kind, mark)[kind] for kind, mark in by_label]) - marked
            unmarked = (totals[kinds] - 1 - others).clip(0)
            yield np.log((others / usual + _PRIOR_WORDS) / (unmarked / (1 - usual) + _PRIOR_WORDS))

    @cached_property
    def _contexts(self) -> list[tuple[Ints, Ints]]:
        """For each way to see a word, every word's kind, and how many words each kind has."""
        word, document = pl.col("word"), pl.col("document")
        digits = word.str.replace_all(r"\d+", "0")
        forms = self.table.select(word.unique()).with_columns(
            form=digits.str.to_lowercase().rank("dense"),
            shape=digits.str.replace_all(r"\p{Lu}+", "A").str.replace_all(r"[\p{L}--A]+", "a").rank("dense"),
        )
        form, shape, sentence = pl.col("form"), pl.col("shape"), pl.col("sentence")
        contexts = (
            self.table.join(forms, on="word", maintain_order="left")
            .select("document", "form", "shape", sentence=pl.col("opens").cum_sum())
            .select(
                word=form,
                before=form.shift(fill_value=0),
                after=form.shift(-1, fill_value=0),
                left_pair=_together(form.shift(fill_value=0), form),
                right_pair=_together(form, form.shift(-1, fill_value=0)),
                shapes=_together(shape.shift(fill_value=0), shape, shape.shift(-1, fill_value=0)),
                word_in_document=_together(document, form),
                opening_word=form.first().over(sentence),
                sentence_number=(sentence - sentence.first().over(document)).clip(0, 20),
            )
        )
        return [(kinds, np.bincount(kinds)) for kinds in (column.to_numpy() for column in contexts)]


def _together(*parts: pl.Expr) -> pl.Expr:
    """A small number for each combination of values."""
    return pl.struct(part.alias(str(i)) for i, part in enumerate(parts)).hash().rank("dense")
