"""Scales the quantised model's probabilities, and scores it on the sentences that are kept for choosing."""

import json
from collections.abc import Sequence

import numpy as np
from scipy.special import logit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score

from altlexdb.models.encoder import CAUSAL, SETTINGS, Encoder, Link
from altlexdb.models.encoder_fitting import UNKNOWN, Example
from altlexdb.models.encoder_words import ROLES, WORD, words_under

UNSCALED = {"proposal_threshold": 0.02, "phrase_scaling": [1, 0], "relation_scaling": [1, 0]}


def phrase_scores(encoder: Encoder, dev: Sequence[Example]) -> tuple[np.ndarray, np.ndarray]:
    """Each given phrase's probability of being causal, and whether it is."""
    texts = [" ".join(item.words) for item in dev]
    starts = [len(" ".join([*item.words[: item.marks[0].start], ""])) for item in dev]
    ends = [len(" ".join(item.words[: item.marks[0].end])) for item in dev]
    return 1 - encoder.classify(texts, starts, ends)[:, 0], np.array([item.marks[0].phrase[0] == 0 for item in dev])


def found(encoder: Encoder, held: Sequence[Example]) -> list[tuple[Example, list[Link]]]:
    """The fully annotated sentences with their links, whose offsets count words."""
    whole = [item for item in held if UNKNOWN not in item.proposals]
    texts = [" ".join(item.words) for item in whole]
    results = []
    for item, text, links in zip(whole, texts, encoder.find(texts), strict=True):
        offsets = [word.span() for word in WORD.finditer(text)]
        counted = [
            Link(
                *words_under(offsets, link.start, link.end),
                link.probability,
                link.direction,
                {role: [words_under(offsets, *span) for span in spans] for role, spans in link.arguments.items()},
            )
            for link in links
        ]
        results.append((item, counted))
    return results


def relation_scores(results: Sequence[tuple[Example, list[Link]]]) -> tuple[np.ndarray, np.ndarray]:
    pairs = [
        (link.probability, any(item.proposals[link.start : link.end])) for item, links in results for link in links
    ]
    return np.array([score for score, _ in pairs]), np.array([truth for _, truth in pairs])


def platt(probabilities: np.ndarray, truths: np.ndarray) -> list[float]:
    model = LogisticRegression(C=100).fit(logit(probabilities.clip(1e-4, 1 - 1e-4))[:, None], truths)
    return [round(float(model.coef_[0, 0]), 3), round(float(model.intercept_[0]), 3)]


def calibrate(encoder: Encoder, dev: Sequence[Example], held: Sequence[Example]) -> Encoder:
    settings = encoder.settings | {
        "phrase_scaling": platt(*phrase_scores(encoder, dev)),
        "relation_scaling": platt(*relation_scores(found(encoder, held))),
    }
    return Encoder(encoder.files | {SETTINGS: json.dumps(settings, indent=1).encode()})


def scores(encoder: Encoder, dev: Sequence[Example], held: Sequence[Example]) -> dict[str, float]:
    """F1 on dev's phrases, and on the held-out sentences' connectives and argument words."""
    probabilities, truths = phrase_scores(encoder, dev)
    results = found(encoder, held)
    chances, right = relation_scores(results)
    connectives = sum(len(item.marks) for item, _ in results)
    predicted, annotated = set(), set()
    for number, (item, links) in enumerate(results):
        for role, spans in (pair for link in links for pair in link.arguments.items()):
            predicted |= {(number, word, role) for span in spans for word in range(*span)}
        for mark in item.marks:
            annotated |= {(number, word, ROLES[row.index(1)]) for word, row in enumerate(mark.roles) if not row[0]}
    return {
        "dev": f1_score(truths, probabilities >= CAUSAL),
        "connectives": 2 * float(right[chances >= CAUSAL].sum() / ((chances >= CAUSAL).sum() + connectives)),
        "arguments": 2 * len(predicted & annotated) / (len(predicted) + len(annotated)),
        "proposal recall": float(right.sum() / connectives),
        "proposals per sentence": len(chances) / len(results),
    }
