"""Learn from the crowd itself how much votes, edges and wording say about a stretch.

Workers do not err independently, so Dawid and Skene's posterior is too sure of itself, and it
ignores the text. Here the most reliable reader of each task is hidden, and a logistic regression
learns to predict their marks from the other readers and the words. It is then applied to
everyone's work. No expert label is used.
"""

import numpy as np
from threadpoolctl import threadpool_limits

from altlexdb.crowd.reliability import Reliability, logistic
from altlexdb.crowd.stretches import Stretches, expand
from altlexdb.crowd.words import Flags, Floats
from altlexdb.crowd.work import Work

# With little to learn from, the weights stay near these: a vote weighted by reliability.
_PRIOR_BIAS, _PRIOR_SHARE = -4.5, 8.0
_PRIOR_STRENGTH = 5.0
# Even the best reader misses true spans, so the bar is a share of their recall.
_BAR = 0.3


# The matrices are so narrow that more threads only wait for each other.
@threadpool_limits.wrap(1, "blas")
def judge_stretches(stretches: Stretches, reliability: Reliability) -> tuple[Floats, Flags]:
    """The chance that a reliable reader marks each stretch, and whether that is enough to keep it."""
    work = stretches.work
    best = _best_readings(work, reliability)
    hidden = best & (np.bincount(work.task)[work.task] >= 3)
    rest = Stretches(work.only(~hidden))
    lessons = rest.marked & np.isin(rest.task, work.task[hidden])
    weights = _fit(
        _features(rest, reliability)[lessons],
        _coverage(rest, work.only(hidden))[lessons],
        np.sqrt(rest.words[lessons].clip(1)),
    )
    chance = logistic(_features(stretches, reliability) @ weights)
    true_words = reliability.belief(stretches) * stretches.words
    found = true_words * _coverage(stretches, work.only(best))
    recall = (np.bincount(stretches.label, found) + 1) / (np.bincount(stretches.label, true_words) + 1)
    return chance, stretches.marked & (chance > _BAR * recall[stretches.label])


def _best_readings(work: Work, reliability: Reliability) -> Flags:
    order = np.lexsort((-reliability.exact[work.reader], work.task))
    best = np.zeros(len(order), bool)
    best[order[np.diff(work.task[order], prepend=-1) > 0]] = True
    return best


def _coverage(stretches: Stretches, work: Work) -> Floats:
    """The share of each stretch that the spans of one reading for each task cover."""
    edges = np.concatenate([[0], np.sort(np.concatenate([work.start, work.end]))])
    covered = np.cumsum(np.diff(edges, prepend=0) * (np.arange(len(edges)) % 2 == 0))
    inside = np.interp(stretches.end, edges, covered) - np.interp(stretches.start, edges, covered)
    return inside / (stretches.end - stretches.start)


def _features(stretches: Stretches, reliability: Reliability) -> Floats:
    """One row for each stretch. The divisors bring the columns to about the same range."""
    belief, share = reliability.belief(stretches), stretches.share(reliability.f1**2)
    starts, ends = stretches.at_edges(reliability.edges)
    everyone = stretches.of_all(reliability.edges).clip(1e-12)
    return np.column_stack(
        [
            np.ones(stretches.count),
            share,
            stretches.share(),
            stretches.share(reliability.exact**4),
            reliability.evidence(stretches) / 10,
            np.log1p(stretches.words) / 3,
            stretches.words == 0,
            *(edge / everyone for edge in (starts[:-1], starts[1:], ends[:-1], ends[1:])),
            *(np.roll(value, step) for value in (belief, share) for step in (1, -1)),
            *(rate / 3 for rate in _wording(stretches, belief)),
        ]
    )


def _wording(stretches: Stretches, belief: Floats) -> list[Floats]:
    """How often words like each stretch's are marked elsewhere."""
    words = stretches.work.words
    word, stretch = expand(stretches.first_word, stretches.first_word + stretches.words)
    # An edge inside a word puts it in two stretches; it counts once, with the higher belief.
    label = stretches.label[stretch]
    is_new = np.diff(label * len(words.starts) + word, prepend=-1) > 0
    marked = np.maximum.reduceat(belief[stretch], np.flatnonzero(is_new))
    listed = np.cumsum(is_new) - 1
    return [
        np.bincount(stretch, rate[listed], stretches.count) / stretches.words.clip(1)
        for rate in words.rates(word[is_new], label[is_new], marked)
    ]


def _fit(features: Floats, targets: Floats, importance: Floats) -> Floats:
    """Logistic regression on fractional targets by Newton's method, with a Gaussian prior."""
    prior = np.zeros(features.shape[1])
    prior[:2] = _PRIOR_BIAS, _PRIOR_SHARE
    weights = np.zeros_like(prior)
    for _ in range(10):
        chance = logistic(features @ weights)
        gradient = features.T @ (importance * (targets - chance)) - _PRIOR_STRENGTH * (weights - prior)
        curvature = (features.T * (importance * chance * (1 - chance))) @ features
        weights += np.linalg.solve(curvature + _PRIOR_STRENGTH * np.eye(len(prior)), gradient)
    return weights
