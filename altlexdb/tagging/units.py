"""Text to the units that a tagger labels, and spans to IOB2 tags and back (Hanawa et al., section 4.6).

A unit is a word, a punctuation mark, a line break, or one Japanese character. No parse is needed.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

OUTSIDE, BEGIN, INSIDE = 0, 1, 2
TITLE, LINE_BREAK = "<TITLE>", "¶"
MAX_WINDOW = 256

_JAPANESE = "\u3005-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003ffff"
_LETTER = rf"(?:[^\W{_JAPANESE}]|[\u0300-\u036f])"
_UNIT = re.compile(rf"{_LETTER}{{1,40}}|\n\s*|\S")
_PARENTHESES = re.compile(r"[(（][^()（）\n]*[)）]")
_SENTENCE_ENDS = {".", "!", "?", "。", "！", "？", LINE_BREAK}


class Unit(NamedTuple):
    text: str
    start: int
    end: int


class Span(NamedTuple):
    label: str
    start: int
    end: int
    confidence: float = 1.0


class Passage(NamedTuple):
    text: str
    title: str | None = None
    spans: Sequence[Span] = ()
    # The labels that someone read the text for; None means all. The others teach nothing.
    labels: Sequence[str] | None = None


def without_parentheses(text: str) -> str:
    """Blank out what is in parentheses, innermost first, so that every offset stays as it was."""
    for _ in range(3):
        text = _PARENTHESES.sub(lambda match: " " * len(match[0]), text)
    return text


def cut_units(passage: Passage, keep_parentheses: bool) -> list[Unit]:
    """The passage's units with their offsets in the original text. Each mention of the title is one marker."""
    text = passage.text if keep_parentheses else without_parentheses(passage.text)
    units = [Unit(LINE_BREAK if m[0][0] == "\n" else m[0], m.start(), m.end()) for m in _UNIT.finditer(text)]
    # Wikipedia's titles end in a qualifier, as in "Mercury (element)", which the text does not repeat.
    title = _UNIT.findall(without_parentheses(passage.title or "").casefold())
    if not title:
        return units
    words, marked, at = [unit.text.casefold() for unit in units], [], 0
    while at < len(units):
        if words[at] == title[0] and words[at : at + len(title)] == title:
            marked.append(Unit(TITLE, units[at].start, units[at + len(title) - 1].end))
            at += len(title)
        else:
            marked.append(units[at])
            at += 1
    return marked


def cut_windows(units: list[Unit], fits: Callable[[list[Unit]], bool]) -> Iterator[list[Unit]]:
    """Halve the units, at a sentence end where one is near, until a network can read each part."""
    if len(units) == 1 or (0 < len(units) <= MAX_WINDOW and fits(units)):
        yield units
    elif units:
        middle, reach = len(units) // 2, min(len(units) // 3, MAX_WINDOW)
        ends = [at for at in range(middle - reach, middle + reach) if units[at - 1].text in _SENTENCE_ENDS]
        cut = min(ends, key=lambda at: abs(at - middle), default=middle)
        yield from cut_windows(units[:cut], fits)
        yield from cut_windows(units[cut:], fits)


def to_tags(units: Sequence[Unit], spans: Sequence[Span], labels: Sequence[str]) -> np.ndarray:
    """IOB2 tags, a row for each unit and a column for each label. Overlapping spans of a label merge."""
    tags = np.full((len(units), len(labels)), OUTSIDE)
    starts, ends = [unit.start for unit in units], [unit.end for unit in units]
    for span in sorted(spans, key=lambda span: span.start):
        first, last = bisect_right(ends, span.start), bisect_left(starts, span.end)
        if first < last and span.label in labels:
            column = tags[:, labels.index(span.label)]
            column[first] = column[first] or BEGIN
            column[first + 1 : last] = INSIDE
    return tags


def to_spans(units: Sequence[Unit], probabilities: np.ndarray, labels: Sequence[str]) -> list[Span]:
    """Spans from the probabilities of O, B and I for each unit and label."""
    spans = []
    for column, label in enumerate(labels):
        within = 1 - probabilities[:, column, OUTSIDE]
        marked = within > 0.5
        continues = marked & (probabilities[:, column, INSIDE] >= probabilities[:, column, BEGIN])
        continues &= np.append(False, marked[:-1])
        firsts = np.flatnonzero(marked & ~continues)
        lasts = np.flatnonzero(marked & ~np.append(continues[1:], False))
        for first, last in zip(firsts.tolist(), lasts.tolist(), strict=True):
            words = [unit for unit in units[first : last + 1] if unit.text != LINE_BREAK]
            if words:
                spans.append(Span(label, words[0].start, words[-1].end, float(within[first : last + 1].mean())))
    return spans
