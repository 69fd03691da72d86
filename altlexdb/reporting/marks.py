"""Cut documents into stretches that are each marked alike, for page/passages.html."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import polars as pl

from altlexdb.errors import AltlexError
from altlexdb.store.connection import Connection
from altlexdb.store.rows import registered

ROLES = ("cause", "connective", "effect")
_FLAGS = ("suppresses", "negated", "hedged")
# How many characters are kept on either side of a mark. Longer unmarked text is cut out.
_CONTEXT = 160


class Mark(NamedTuple):
    start: int
    end: int
    label: str
    votes: int | None = None
    flags: tuple[str, ...] = ()


class Stretch(NamedTuple):
    """`votes` has every label on the text, and `shown` those that colour it. `note` is printed after it."""

    text: str
    votes: dict[str, int | None]
    shown: list[str]
    strength: float
    note: str


class Passage(NamedTuple):
    """`is_cut` says that marks were left out to keep it short."""

    name: str
    title: str | None
    stretches: list[Stretch]
    is_cut: bool


def passages(con: Connection, rows: pl.DataFrame, characters: int) -> list[Passage]:
    """The documents that the rows point into, in the rows' order, each with at most that many characters."""
    marks: dict[tuple[str, str], list[Mark]] = defaultdict(list)
    for row in rows.iter_rows(named=True):
        marks[row["corpus"], row["document"]] += _marks(row)
    with registered(con, wanted=rows.select("corpus", name="document").unique()):
        found = con.execute("select corpus, name, title, text from documents semi join wanted using (corpus, name)")
        documents = {(corpus, name): (title, text) for corpus, name, title, text in found.fetchall()}
    if missing := marks.keys() - documents.keys():
        raise AltlexError("the corpus {!r} has no document named {!r} in this store".format(*missing.pop()))
    return [_passage(key[1], *documents[key], marks[key], characters) for key in marks]


def _marks(row: dict[str, Any]) -> Iterator[Mark]:
    if "connective_start" in row:
        flags = tuple(flag for flag in _FLAGS if row.get(flag) or row.get("polarity") == flag)
        for role in ROLES:
            if row.get(f"{role}_start") is not None:
                yield Mark(row[f"{role}_start"], row[f"{role}_end"], role, flags=flags)
    elif row["start_char"] is not None:
        for piece in row.get("fragments") or [row]:
            yield Mark(piece["start_char"], piece["end_char"], str(row.get("label") or "match"), row.get("votes"))


def _passage(name: str, title: str | None, text: str, marks: list[Mark], characters: int) -> Passage:
    most = max((mark.votes or 1 for mark in marks), default=1)
    waiting = sorted(marks, key=lambda mark: -mark.start)
    edges = sorted({0, len(text), *(edge for mark in marks for edge in mark[:2] if 0 < edge < len(text))})
    stretches: list[Stretch] = []
    active: list[Mark] = []
    for start, end in pairwise(edges):
        while waiting and waiting[-1].start <= start:
            active.append(waiting.pop())
        active = [mark for mark in active if mark.end > start]
        words = text[start:end] if active else _abridged(text[start:end], start > 0, end < len(text))
        is_cut = len(words) > characters
        stretches.append(_stretch(words[:characters] + "…" * is_cut, active, end, most))
        if is_cut:
            return Passage(name, title, stretches, is_cut=bool(active or waiting))
        characters -= len(words)
    return Passage(name, title, stretches, is_cut=False)


def _abridged(text: str, follows_mark: bool, precedes_mark: bool) -> str:
    if len(text) <= 3 * _CONTEXT:
        return text
    head = text[: _CONTEXT * follows_mark].rsplit(" ", 1)[0]
    tail = text[len(text) - _CONTEXT * precedes_mark :].split(" ", 1)[-1]
    return f"{head} […] {tail}"


def _stretch(text: str, marks: list[Mark], end: int, most: int) -> Stretch:
    votes = {mark.label: mark.votes for mark in sorted(marks, key=lambda mark: (mark.votes or 0, mark.label))}
    top = max((count or 1 for count in votes.values()), default=1)
    shown = ["connective"] if "connective" in votes else [label for label in votes if (votes[label] or 1) == top]
    # A connective has a mark for each pair of a cause and an effect, and their polarities can differ.
    ending = [mark.flags for mark in marks if mark.label == "connective" and mark.end == end]
    counts = {flag: sum(flag in flags for flags in ending) for flag in _FLAGS}
    note = ", ".join(flag if count == len(ending) else f"partly {flag}" for flag, count in counts.items() if count)
    return Stretch(text, votes, shown[:2], top / most, note)
