"""Evidence for a link between two words that no anchor has taken.

A cell is such a source word `i` and target word `j` of one pair. A gap is the run of unanchored
words that a word lies in.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from altlexdb.alignment.word_anchors import Anchors, find_anchors
from altlexdb.alignment.word_passages import Indices, Side, equal_keys, group_max, word_vectors

Features = Iterator[tuple[str, np.ndarray]]

# This many pairs of vectors stay in the processor's cache.
_VECTOR_BATCH = 2048
# A word with a link this likely seldom has a second one.
_SURE = 0.8


@dataclass
class Cells:
    """Candidate links, in order of `i` and then `j`."""

    source: Side
    target: Side
    source_anchors: Anchors
    target_anchors: Anchors
    i: Indices
    j: Indices

    @classmethod
    def between(cls, source: Side, target: Side) -> "Cells":
        anchors = find_anchors(source, target)
        free_i, free_j = (np.flatnonzero(side.partner < 0) for side in anchors)
        i, j = equal_keys(source.pair[free_i], target.pair[free_j])
        return cls(source, target, *anchors, free_i[i], free_j[j])

    def only(self, kept: np.ndarray) -> "Cells":
        return replace(self, i=self.i[kept], j=self.j[kept])

    def find(self, i: Indices, j: Indices) -> Indices:
        """The number of each cell (i, j), or one past the last where there is none."""
        keys, wanted = np.append(self.i << 32 | self.j, -1), i << 32 | j
        found = np.searchsorted(keys[:-1], wanted)
        return np.where(keys[found] == wanted, found, len(self.i))

    def total(self, i: Indices, j: Indices, weights: np.ndarray | None = None) -> np.ndarray:
        """For each cell, the sum of the weights given for it."""
        return np.bincount(self.find(i, j), weights, len(self.i) + 1)[:-1]


def own_features(cells: Cells) -> Features:
    """What can be said of each cell from its words and the anchors."""
    source, target, i, j = cells.source, cells.target, cells.i, cells.j
    ours, theirs = cells.source_anchors, cells.target_anchors
    yield "bias", np.ones(len(i))

    same = source.word[i] == target.word[j]
    both_content = source.is_content[i] & target.is_content[j]
    both_function = ~source.is_content[i] & ~target.is_content[j]
    cosine = _cosines(source.vector[i], target.vector[j])
    meaning = cosine * ~same
    yield "same_word", same
    yield "same_lemma", (source.lemma[i] == target.lemma[j]) & ~same
    yield "spelling", np.maximum(_dice(source.bigrams[i], target.bigrams[j]) - 0.3, 0) * ~same
    yield "meaning", meaning
    yield "content_meaning", meaning * both_content
    yield "closest_meaning", (cosine > 0.2) & (cosine == group_max(i, cosine)) & (cosine == group_max(j, cosine))
    yield "determiner_with_other", source.is_determiner[i] != target.is_determiner[j]
    yield "both_function", both_function
    yield "word_with_punctuation", source.is_punctuation[i] != target.is_punctuation[j]

    left_i, left_j = i - ours.before[i], j - theirs.before[j]
    right_i, right_j = ours.after[i] - i, theirs.after[j] - j
    # How far j is from where each of the four nearest anchors would put it.
    shifts = [
        abs(ours.partner[i - left_i] + left_i - j),
        abs(ours.partner[i + right_i] - right_i - j),
        abs(theirs.partner[j - left_j] + left_j - i),
        abs(theirs.partner[j + right_j] - right_j - i),
    ]
    same_left, same_right = ours.partner[i - left_i] == j - left_j, ours.partner[i + right_i] == j + right_j
    same_gap = same_left & same_right
    gap_i, gap_j = (left_i + right_i - 1).astype(np.float32), (left_j + right_j - 1).astype(np.float32)
    yield "distance", np.log1p(np.minimum.reduce(shifts), dtype=np.float32)
    yield "gaps_touch", same_left | same_right
    yield "same_word_and_gaps_touch", (same_left | same_right) & same
    yield "same_gap", same_gap
    yield "small_gap", same_gap / np.sqrt(gap_i * gap_j)
    yield "same_slot", same_gap & (gap_i == gap_j) & (left_i == left_j)
    yield "drift_in_gap", same_gap * abs((left_i - 0.5) / gap_i - (left_j - 0.5) / gap_j)
    yield "meaning_in_gap", same_gap * meaning
    yield "longer_gap", np.log(np.maximum(gap_i, gap_j))
    yield "shorter_gap", np.log(np.minimum(gap_i, gap_j))
    # The last gap reaches the end mark, or the full stop before it.
    ends_i = source.position[i] + right_i >= source.length[i] - 1
    yield "last_gap", ends_i | (target.position[j] + right_j >= target.length[j] - 1)
    pair = source.pair[i]
    yield "cells_in_pair", np.log(np.bincount(pair)[pair], dtype=np.float32)

    same_head, same_dep = ours.partner[source.head[i]] == target.head[j], source.dep[i] == target.dep[j]
    anchored = np.flatnonzero(ours.partner >= 0)
    yield "same_pos", source.pos[i] == target.pos[j]
    yield "same_tag", source.tag[i] == target.tag[j]
    yield "same_dep", same_dep
    yield "same_head", same_head
    yield "same_head_and_dep", same_head & same_dep
    yield "both_roots", (source.position[source.head[i]] < 0) & (target.position[target.head[j]] < 0)
    children = cells.total(source.head[anchored], target.head[ours.partner[anchored]])
    yield "same_children", np.minimum(children, 2)


def context_features(cells: Cells, odds: np.ndarray) -> Features:
    """What the first pass's log odds say of each cell's rivals and neighbours."""
    source, target, i, j = cells.source, cells.target, cells.i, cells.j
    chance = 1 / (1 + np.exp(-odds))
    padded = np.append(chance, 0)

    def at(i: Indices, j: Indices) -> np.ndarray:
        return padded[cells.find(i, j)]

    yield "bias", np.ones(len(i))
    yield "first_pass", odds
    yield "first_pass_chance", chance
    lead_i, lead_j = group_max(i, chance) - chance, group_max(j, chance) - chance
    rest_i, rest_j = np.bincount(i, chance)[i] - chance, np.bincount(j, chance)[j] - chance
    yield "better_rivals", lead_i + lead_j
    taken_i, taken_j = (lead_i > 0) & (lead_i + chance > _SURE), (lead_j > 0) & (lead_j + chance > _SURE)
    yield "taken_words", taken_i.astype(int) + taken_j
    yield "other_links", rest_i + rest_j
    diagonal = at(i - 1, j - 1) + at(i + 1, j + 1)
    yield "diagonal", diagonal
    yield "same_word_on_diagonal", diagonal * (source.word[i] == target.word[j])
    yield "block", at(i - 1, j) + at(i + 1, j) + at(i, j - 1) + at(i, j + 1)
    yield "linked_heads", at(source.head[i], target.head[j])
    yield "linked_children", cells.total(source.head[i], target.head[j], chance)
    # A word with no partner of its own may join its head's link, as "away" does in passed away: died.
    with_head_i, with_head_j = at(source.head[i], j), at(i, target.head[j])
    yield "head_is_linked_to_it", with_head_i + with_head_j
    yield "joins_head", with_head_i * (rest_i < 0.3) + with_head_j * (rest_j < 0.3)


def _cosines(left: Indices, right: Indices) -> np.ndarray:
    _, vectors = word_vectors()
    cosines = np.empty(len(left), np.float32)
    for start in range(0, len(left), _VECTOR_BATCH):
        part = slice(start, start + _VECTOR_BATCH)
        np.einsum("ij,ij->i", vectors[left[part]], vectors[right[part]], out=cosines[part])
    return cosines


def _dice(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    return np.float32(2) * np.bitwise_count(left & right) / (np.bitwise_count(left) + np.bitwise_count(right))
