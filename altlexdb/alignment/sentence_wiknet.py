"""WikNet (Hidey and McKeown, equations 1 and 2) between all passages of two articles.

    s(W, W') = 1/Z Σ_w max_w' σ(w, w') idf(w)  −  λ (|W' − W| + |W − W'|) / (|W| + |W'|)
    σ(w, w') = σ_wk(w, w') + σ_wk(h, h') σ_r(r, r')

The score is not symmetric, so the two directions are averaged.
"""

from collections import Counter
from math import log
from typing import NamedTuple

import numpy as np

from altlexdb.alignment.articles import Sentence, Twins
from altlexdb.alignment.wordnet_relations import word_similarities

SAME_RELATION = 0.5
CONTENT = {"NOUN", "PROPN", "VERB", "ADJ", "ADV"}


class _Side(NamedTuple):
    """An article's counted words. Lemmas and governors index `vocabulary`."""

    vocabulary: list[str]
    lemmas: np.ndarray
    governors: np.ndarray
    relations: np.ndarray
    idf: np.ndarray
    # Where each sentence's words start, and then where the last one's end.
    bounds: np.ndarray


def wiknet_terms(twins: Twins, content_only: bool) -> tuple[np.ndarray, np.ndarray]:
    """The similarity and the share of unmatched words, with source windows as rows and target windows as columns."""
    sentences = twins.source + twins.target
    frequencies = Counter(lemma for sentence in sentences for lemma in set(sentence.lemmas))
    idf = {lemma: log(1 + len(sentences) / frequency) for lemma, frequency in frequencies.items()}
    relations = {dep: number for number, dep in enumerate({dep for s in sentences for dep in s.deps})}
    source, target = (_side(article, idf, relations, content_only) for article in (twins.source, twins.target))
    similarities = word_similarities(source.vocabulary, target.vocabulary)
    forward, source_unmatched, source_words = _direction(source, target, similarities)
    backward, target_unmatched, target_words = _direction(target, source, similarities.T)
    words = np.maximum(source_words + target_words.T, 1)
    return (forward + backward.T) / 2, (source_unmatched + target_unmatched.T) / words


def _side(article: list[Sentence], idf: dict[str, float], relations: dict[str, int], content_only: bool) -> _Side:
    vocabulary = sorted({lemma for sentence in article for lemma in sentence.lemmas})
    numbers = {lemma: number for number, lemma in enumerate(vocabulary)}
    counted = [
        [
            (numbers[lemma], numbers[sentence.lemmas[head]], relations[dep])
            for lemma, pos, head, dep in zip(sentence.lemmas, sentence.pos, sentence.heads, sentence.deps, strict=True)
            if (pos in CONTENT if content_only else pos != "PUNCT")
        ]
        for sentence in article
    ]
    lemmas, governors, deps = np.array([word for words in counted for word in words], int).reshape(-1, 3).T
    weights = np.array([idf[lemma] for lemma in vocabulary], np.float32)[lemmas]
    return _Side(vocabulary, lemmas, governors, deps, weights, np.cumsum([0, *map(len, counted)]))


def _direction(own: _Side, other: _Side, similarities: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """How well each of the other's windows covers each own window; its unmatched words; all its words."""
    has_words = np.diff(other.bounds) > 0

    def best_in_windows(scores: np.ndarray) -> np.ndarray:
        best = np.zeros((len(scores), len(has_words)), np.float32)
        best[:, has_words] = np.maximum.reduceat(scores, other.bounds[:-1][has_words], axis=1)
        return np.hstack([best, np.maximum(best[:, :-1], best[:, 1:])])

    covered, unmatched, sizes = [], [], []
    for words in map(slice, own.bounds[:-1], own.bounds[1:]):
        alike = similarities[own.lemmas[words]][:, other.lemmas]
        governors_alike = similarities[own.governors[words]][:, other.governors]
        same_relation = own.relations[words, None] == other.relations
        covered.append(own.idf[words] @ best_in_windows(alike + governors_alike * same_relation * SAME_RELATION))
        unmatched.append((best_in_windows(alike) == 0).sum(axis=0))
        sizes.append((own.idf[words].sum() * (1 + SAME_RELATION), len(alike)))
    normaliser, counts = np.hsplit(_over_windows(sizes), 2)
    return _over_windows(covered) / np.maximum(normaliser, 1e-9), _over_windows(unmatched), counts


def _over_windows(sentence_rows: list) -> np.ndarray:
    """A row for each sentence, and then the sum of each two in a row."""
    rows = np.array(sentence_rows, np.float32)
    return np.vstack([rows, rows[:-1] + rows[1:]])
