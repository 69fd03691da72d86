"""How the encoder sees a sentence, and how its scores per word become spans.

Training and prediction share this module, so both split, mark and decode alike.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, chain, groupby

import numpy as np
from tokenizers import Tokenizer

Span = tuple[int, int]

# Raw and Penn-tokenised text split into the same words.
WORD = re.compile(r"-[LR]RB-|\w+?(?=n['\u2019]t\b)|[\w\u0300-\u036f]+|``|''|[^\w\s]")
PLAIN = {"-LRB-": "(", "-RRB-": ")"}
PLAIN |= dict.fromkeys(["``", "''", "\u201c", "\u201d"], '"')
PLAIN |= dict.fromkeys(["`", "\u2018", "\u2019"], "'")

# Together these keep every input within the encoder's 512 positions.
MAX_WORDS = 120
PIECES_PER_WORD = 4

# Pieces further than this from the marked phrase share one embedding on each side.
REACH = 12

# An argument grows by the words that have at least this probability of belonging to it.
WORTH_INCLUDING = 0.25

# The classifier's ten outputs for each piece. Phrases and relations are none, reason or result;
# roles are none, cause or effect; a separator stands between two conjuncts of an argument.
PHRASE, RELATION, ROLE, SEPARATOR = slice(0, 3), slice(3, 6), slice(6, 9), 9
OUTPUTS = 10
LABELS = ("none", "reason", "result")
ROLES = ("none", "cause", "effect")

_LOOSE_START = {",", ";", ":", ")", "and", "or", "but", "nor", "neither", "by"}
_LOOSE_END = {",", ";", ":", "(", "and", "or", "but", "which", "is", "are", "was", "were"}


class Vocabulary:
    """Turns words into the pieces of a pretrained encoder."""

    def __init__(self, definition: str) -> None:
        self._tokenizer = Tokenizer.from_str(definition)
        self._tokenizer.no_padding()
        self._open, self._close = self._tokenizer.encode("").ids
        self._pieces = lru_cache(maxsize=200_000)(self._split)

    def _split(self, word: str) -> list[int]:
        pieces = self._tokenizer.encode(" " + PLAIN.get(word, word), add_special_tokens=False).ids
        # Invisible characters have no piece, but every word needs one.
        return pieces[:PIECES_PER_WORD] or self._pieces("-")

    def encode(self, words: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """Piece ids, and the index of each word's first piece followed by the end of the last."""
        pieces = list(map(self._pieces, words))
        ids = np.array([self._open, *chain.from_iterable(pieces), self._close])
        return ids, np.array(list(accumulate(map(len, pieces), initial=1)))


def words_under(offsets: Sequence[Span], start: int, end: int) -> Span:
    """The range of words that a range of characters touches."""
    return sum(last <= start for _, last in offsets), sum(first < end for first, _ in offsets)


def words_around(text: str, start: int, end: int) -> tuple[list[str], Span]:
    """As many words around a range of characters as the encoder reads, and those in the range."""
    offsets = [word.span() for word in WORD.finditer(text)]
    first, last = words_under(offsets, start, end)
    left = max(min(first - MAX_WORDS // 2, len(offsets) - MAX_WORDS), 0)
    words = [text[slice(*span)] for span in offsets[left : left + MAX_WORDS]]
    return words, (first - left, min(last - left, MAX_WORDS))


def places(length: int, start: int, end: int) -> np.ndarray:
    """The mark: each piece's distance from the phrase, with REACH standing for the phrase."""
    index = np.arange(length)
    return np.clip(index - np.clip(index, start, end - 1), -REACH, REACH) + REACH


def runs(flags: np.ndarray) -> list[Span]:
    """The stretches of true values."""
    spans, start = [], 0
    for flag, group in groupby(flags.tolist()):
        end = start + len(list(group))
        if flag:
            spans.append((start, end))
        start = end
    return spans


def proposed_spans(scores: np.ndarray, threshold: float) -> list[Span]:
    """Stretches of likely connective words, without the edges that are far below their peak."""
    spans = []
    for start, end in runs(scores >= threshold):
        strong = np.flatnonzero(scores[start:end] >= 0.4 * scores[start:end].max())
        spans.append((start + int(strong[0]), start + int(strong[-1]) + 1))
    return spans


def best_span(gains: np.ndarray) -> Span | None:
    """The stretch with the greatest total, if any is positive."""
    totals = np.concatenate([[0.0], np.cumsum(gains)])
    end = int(np.argmax(totals - np.minimum.accumulate(totals)))
    return (int(np.argmin(totals[:end])), end) if end else None


def argument_spans(roles: np.ndarray, separators: np.ndarray, connective: Span) -> dict[str, list[Span]]:
    """The conjuncts of the cause and of the effect. The two never overlap."""
    gains = roles - WORTH_INCLUDING
    found = {}
    for role in sorted((1, 2), key=lambda role: -roles[:, role].max()):
        if span := best_span(gains[:, role]):
            start, end = span
            gains[start:end] = -len(roles)
            # In "killing five", the verb belongs to the connective alone, or its sign would count twice.
            if ROLES[role] == "effect" and connective[0] <= start < connective[1] < end:
                start = connective[1]
            conjuncts = runs(separators[start:end] < 0.5) or [(0, end - start)]
            found[ROLES[role]] = [(start + first, start + last) for first, last in conjuncts]
    return found


def tidied(words: Sequence[str], start: int, end: int) -> Span:
    """An argument without the joining words at its edges, and with its closing bracket or quote."""
    while start < end - 1 and words[start] in _LOOSE_START:
        start += 1
    while start < end - 1 and words[end - 1] in _LOOSE_END:
        end -= 1
    inside = words[start:end]
    unclosed = {")": inside.count("(") > inside.count(")"), '"': inside.count('"') % 2 == 1}
    return start, end + (end < len(words) and unclosed.get(words[end], False))
