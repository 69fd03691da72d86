"""Link the words that a pair plainly shares. They anchor the search for the other links."""

from typing import NamedTuple

import numpy as np

from altlexdb.alignment.word_passages import Indices, Side, equal_keys, group_max

# A shared run anchors when it has one content word, or this many other words.
_ENOUGH = 3
# Later rounds settle only words that are repeated many times, which the model can do as well.
_ROUNDS = 8


class Anchors(NamedTuple):
    """For each token of one side: its partner on the other (or -1), and the anchors around it."""

    partner: Indices
    before: Indices
    after: Indices


def find_anchors(source: Side, target: Side) -> tuple[Anchors, Anchors]:
    """Greedy string tiling: the weightiest run of identical words wins, then the rest compete again."""
    forward, backward = np.full(len(source), -1), np.full(len(target), -1)
    i, j = equal_keys(source.pair << 32 | source.word, target.pair << 32 | target.word)
    along_diagonals = np.argsort((j - i) * len(source) + i)
    i, j = i[along_diagonals], j[along_diagonals]
    for _ in range(_ROUNDS):
        opens = (np.diff(i, prepend=-2) != 1) | (np.diff(j, prepend=-2) != 1) | (source.position[i] < 0)
        run = np.cumsum(opens) - 1
        weight = np.bincount(run, np.where(source.is_content[i], _ENOUGH, 1))
        score = (weight - _displacement(source, target, i[opens], j[opens]))[run]
        won = (weight[run] >= _ENOUGH) & (score == group_max(i, score)) & (score == group_max(j, score))
        if not won.any():
            break
        forward[i[won]], backward[j[won]] = j[won], i[won]
        free = (forward[i] < 0) & (backward[j] < 0)
        i, j = i[free], j[free]
    return _surround(forward), _surround(backward)


def _displacement(source: Side, target: Side, i: Indices, j: Indices) -> np.ndarray:
    """Under 1. Among equal runs it favours the one in the same part of both passages, then the earliest."""
    here = np.minimum(source.position[i], source.length[i]) / (source.length[i] + 2)
    there = np.minimum(target.position[j], target.length[j]) / (target.length[j] + 2)
    return abs(here - there) / 2 + (here + there) * 1e-6


def _surround(partner: Indices) -> Anchors:
    places, anchored = np.arange(len(partner)), partner >= 0
    before = np.maximum.accumulate(np.where(anchored, places, 0))
    after = np.minimum.accumulate(np.where(anchored, places, places[-1])[::-1])[::-1]
    return Anchors(partner, before, after)
