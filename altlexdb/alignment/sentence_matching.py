"""The default aligner: each target sentence takes the source sentence that is most like it.

Likeness is the mean of the words covered, the cosine of letter 4-grams and the cosine of sentence
embeddings, plus a little where the sentences before and after match in the same order.
"""

from functools import cache

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from altlexdb.alignment.articles import Links, Twins
from altlexdb.alignment.sentence_embeddings import embed

# Embedding is the slow part, so only a few source sentences that share some wording are embedded.
CANDIDATES = 3
LEAST_OVERLAP = 0.2
ORDER_WEIGHT = 0.04
# A neighbour's score counts for nothing at the first value, and in full at the second.
ANCHOR_RANGE = (0.35, 0.65)
# Two source sentences were merged if the second adds this share of the target sentence's words.
MERGED_SHARE = 1 / 3


def match_sentences(twins: Twins, embeddings: bool) -> Links:
    """The best link of each target sentence, however weak, and the links of merged source sentences."""
    sentences, split = twins.source + twins.target, len(twins.source)
    words = TfidfVectorizer(analyzer=set, norm=None, dtype=np.float32).fit_transform(
        [sentence.words or sentence.lemmas for sentence in sentences]
    )
    letters = TfidfVectorizer(
        analyzer="char_wb", ngram_range=(4, 4), sublinear_tf=True, dtype=np.float32
    ).fit_transform([sentence.text for sentence in sentences])
    # Rows are target sentences from here on.
    shares, present = words[split:].multiply(1 / words[split:].sum(axis=1)).tocsr(), words[:split].sign()
    covered = (shares @ present.T).toarray()
    overlap = (covered + (letters[split:] @ letters[:split].T).toarray()) / 2

    scores = _candidate_scores(twins, overlap, embeddings)
    scores += ORDER_WEIGHT * (scores > 0) * _order_support(scores)
    links: Links = {}
    for target, source in enumerate(scores.argmax(axis=1).tolist()):
        if score := min(float(scores[target, source]), 1):
            links[source, target] = score
            for other in (source - 1, source + 1):
                if (
                    0 <= other < split
                    and covered[target, other] >= MERGED_SHARE
                    and overlap[:, other].argmax() == target
                ):
                    added = shares[target].multiply(present[other] > present[source]).sum()
                    if added >= MERGED_SHARE:
                        links[other, target] = score
                        break
    return links


def _candidate_scores(twins: Twins, overlap: np.ndarray, embeddings: bool) -> np.ndarray:
    vector = cache(embed)
    scores = np.zeros_like(overlap)
    for target, sentence in enumerate(twins.target):
        least = max(LEAST_OVERLAP, overlap[target].max() - 0.2)
        for source in np.argsort(-overlap[target], kind="stable")[:CANDIDATES]:
            if overlap[target, source] < least:
                break
            score, text = overlap[target, source], twins.source[source].text
            if embeddings:
                cosine = 1 if text == sentence.text else vector(text) @ vector(sentence.text)
                score = (2 * score + cosine) / 3
            scores[target, source] = score
    return scores


def _order_support(scores: np.ndarray) -> np.ndarray:
    """How surely the target sentences on either side match this source sentence, or the one on that side."""
    best = scores * (scores == scores.max(axis=1, keepdims=True))
    anchors = np.pad(np.interp(best, ANCHOR_RANGE, (0, 1)), 1)
    before = np.maximum(anchors[:-2, :-2], anchors[:-2, 1:-1])
    after = np.maximum(anchors[2:, 2:], anchors[2:, 1:-1])
    return before + after
