"""Each reader's reliability and boundary habits, by Dawid and Skene's EM over words."""

from dataclasses import dataclass

import numpy as np

from altlexdb.crowd.stretches import Stretches, sums
from altlexdb.crowd.words import Floats, Ints

_ROUNDS = 6
# A newcomer counts as an average reader until they have seen about this many words of a kind.
_PRIOR_WORDS = 50
_PRIOR_EDGES = 10
_SURE = (1e-6, 1 - 1e-6)


def logistic(log_odds: Floats) -> Floats:
    return 1 / (1 + np.exp(-log_odds.clip(-30, 30)))


def logit(chance: Floats) -> Floats:
    return np.log(chance / (1 - chance))


@dataclass(frozen=True)
class Reliability:
    recall: Floats  # of each reader: how often they mark a word that belongs in a span
    false_alarms: Floats  # how often they mark one that does not
    f1: Floats  # their F1 over words
    edges: Floats  # how often their span's edge is a true one
    exact: Floats  # their exact-span F1 with the other readers of their tasks
    prevalence: Floats  # of each label: the share of words that belong in a span

    def evidence(self, stretches: Stretches) -> Floats:
        """The log-likelihood ratio of each stretch's votes."""
        silence = np.log((1 - self.recall) / (1 - self.false_alarms))
        return stretches.of_all(silence) + stretches.of_markers(logit(self.recall) - logit(self.false_alarms))

    def belief(self, stretches: Stretches) -> Floats:
        """The chance that each stretch belongs in a span, if readers err independently."""
        return logistic(self.evidence(stretches) + logit(self.prevalence)[stretches.label]) * stretches.marked


def fit_reliability(stretches: Stretches) -> Reliability:
    work, reader_label = stretches.work, stretches.work.reader_label
    readers = len(reader_label)

    def read(by_task: Floats | Ints) -> Floats:
        return sums(work.reader, by_task[work.task], readers)

    def marked(by_stretch: Floats | Ints) -> Floats:
        return sums(stretches.vote_reader, by_stretch[stretches.vote_stretch], readers)

    def average(hits: Floats, chances: Floats) -> Floats:
        return ((np.bincount(reader_label, hits) + 0.5) / (np.bincount(reader_label, chances) + 1)).clip(*_SURE)

    def rate(hits: Floats, chances: Floats, prior: float) -> Floats:
        return ((hits + prior * average(hits, chances)[reader_label]) / (chances + prior)).clip(*_SURE)

    all_read, all_marked = read(np.repeat(work.words.counts, work.labels)), marked(stretches.words)
    spans = sums(stretches.span_reader, np.ones(len(work.reading)), readers)
    _, same, copies = np.unique(
        stretches.first * stretches.count + stretches.last, return_inverse=True, return_counts=True
    )
    others = np.bincount(work.task)[work.task] - 1
    exact = rate(
        2 * sums(stretches.span_reader, copies[same] - 1, readers),
        sums(stretches.span_reader, others[work.reading] - 1, readers)
        + read(np.bincount(work.task[work.reading], minlength=work.tasks)),
        _PRIOR_WORDS,
    )
    belief = stretches.share()
    for _ in range(_ROUNDS):
        true_words = belief * stretches.words
        present, found = read(np.bincount(stretches.task, true_words, work.tasks)), marked(true_words)
        step = np.diff(belief, prepend=0, append=0)
        true_edges = step[stretches.first].clip(0) - step[stretches.last].clip(None, 0)
        reliability = Reliability(
            recall=rate(found, present, _PRIOR_WORDS),
            false_alarms=rate(all_marked - found, (all_read - present).clip(0), _PRIOR_WORDS),
            f1=rate(2 * found, present + all_marked, _PRIOR_WORDS),
            edges=rate(sums(stretches.span_reader, true_edges, readers), 2 * spans, _PRIOR_EDGES),
            exact=exact,
            prevalence=average(present, all_read),
        )
        belief = reliability.belief(stretches)
    return reliability
