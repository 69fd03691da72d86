"""Cut the crowd's work into stretches within which no worker's opinion changes.

Models decide whole stretches, so each edge of a consensus span is one that some worker chose, and
unmarked text costs nothing.
"""

import numpy as np

from altlexdb.crowd.words import Floats, Ints
from altlexdb.crowd.work import Work


def expand(first: Ints, last: Ints) -> tuple[Ints, Ints]:
    """Every member of the ranges [first, last), and the number of its range."""
    owner = np.repeat(np.arange(len(first)), last - first)
    return np.arange(len(owner)) + (last - np.cumsum(last - first))[owner], owner


def sums(groups: Ints, values: Floats | Ints, count: int) -> Floats:
    """The sum of the values in each of `count` groups."""
    return np.bincount(groups, values, count).astype(np.float64, copy=False)


class Stretches:
    """The stretches between consecutive span edges, with the unmarked ones between spans."""

    def __init__(self, work: Work) -> None:
        self.work = work
        cuts = np.unique(np.concatenate([[0], work.start, work.end]))
        self.start, self.end, self.count = cuts[:-1], cuts[1:], len(cuts) - 1
        # Each span covers the stretches from `first` up to `last`, and casts one vote for each.
        self.first, self.last = np.searchsorted(cuts, work.start), np.searchsorted(cuts, work.end)
        self.vote_stretch, vote_span = expand(self.first, self.last)
        self.span_reader = work.reader[work.reading]
        self.vote_reader = self.span_reader[vote_span]
        self.marked = np.bincount(self.vote_stretch, minlength=self.count) > 0
        self.task = np.zeros(self.count, np.int64)
        self.task[self.vote_stretch] = work.task[work.reading][vote_span]
        self.label, offset = np.divmod(self.start, work.words.size)
        self.first_word, last_word = work.words.touched(offset, offset + (self.end - self.start))
        self.words = np.where(self.marked, last_word - self.first_word, 0)

    def of_markers(self, by_reader: Floats) -> Floats:
        """For each stretch, the sum of a value over the readers who marked it."""
        return sums(self.vote_stretch, by_reader[self.vote_reader], self.count)

    def of_all(self, by_reader: Floats) -> Floats:
        """For each stretch, the sum of a value over all who did its task."""
        return sums(self.work.task, by_reader[self.work.reader], self.work.tasks)[self.task]

    def share(self, weights: Floats | None = None) -> Floats:
        """For each stretch, the share of its task's readers who marked it."""
        weights = np.ones(len(self.work.reader_label)) if weights is None else weights
        return self.of_markers(weights) / self.of_all(weights).clip(1e-12)

    def at_edges(self, by_reader: Floats) -> tuple[Floats, Floats]:
        """For each cut, the sums of a value over the readers who start a span there, and who end one."""
        values = by_reader[self.span_reader]
        return sums(self.first, values, self.count + 1), sums(self.last, values, self.count + 1)
