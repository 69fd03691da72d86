"""Sentences with annotated relations, and the training examples that they give."""

import hashlib
import re
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from altlexdb.models.encoder_fitting import TARGETS, UNKNOWN, Example, Mark
from altlexdb.models.encoder_words import WORD, Span, words_under

JOINTS = {",", "and", "or", "as", "well"}


@dataclass
class Relation:
    """Character ranges. A relation without a direction is doubtful, and teaches nothing."""

    connective: list[Span] = field(default_factory=list)
    cause: list[Span] = field(default_factory=list)
    effect: list[Span] = field(default_factory=list)

    def direction(self) -> str | None:
        """`reason` when the cause is the nearest argument after the connective."""
        start = self.connective[0][0]
        ahead = [
            (max(first, start), label)
            for label, spans in (("reason", self.cause), ("result", self.effect))
            for first, last in spans
            if last > self.connective[0][1]
        ]
        return min(ahead)[1] if ahead else None


@dataclass
class Annotated:
    text: str
    relations: list[Relation]


def fingerprint(text: str) -> str:
    """Names a sentence whatever its case, spacing and punctuation."""
    return hashlib.sha1(re.sub(r"[\W_]+", "", text.lower()).encode()).hexdigest()[:10]


def exact_print(text: str) -> str:
    """Names a sentence's very words, so that ranges of them hold."""
    return hashlib.sha1(" ".join(WORD.findall(text)).encode()).hexdigest()[:10]


def held_out(text: str) -> bool:
    """One annotated sentence in twelve is kept for choosing settings."""
    return int(fingerprint(text), 16) % 12 == 0


def example(sentence: Annotated) -> Example:
    offsets = [word.span() for word in WORD.finditer(sentence.text)]
    words = WORD.findall(sentence.text)
    proposals, marks = np.zeros(len(words)), {}
    for relation in sentence.relations:
        start, end = words_under(offsets, *relation.connective[0])
        direction = relation.direction()
        proposals[start:end] = 1 if direction else UNKNOWN
        if not direction or start >= end:
            continue
        roles, separators = np.zeros(len(words), int), np.zeros(len(words))
        for role, spans in ((1, relation.cause), (2, relation.effect)):
            fragments = sorted(words_under(offsets, *span) for span in spans)
            for first, last in fragments:
                roles[first:last] = role
            for (_, first), (last, _) in pairwise(fragments):
                if set(words[first:last]) <= JOINTS:
                    roles[first:last], separators[first:last] = role, 1
                elif (first, last) == (start, end):
                    roles[first:last] = role
        target = TARGETS[direction]
        marks[start] = Mark(start, end, target, target, np.eye(3)[roles].tolist(), separators.tolist())
    return Example(words, proposals.tolist(), list(marks.values()))
