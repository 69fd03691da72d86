"""Doc2Vec (Le and Mikolov 2014) between all passages of two articles."""

import numpy as np
from gensim.models.doc2vec import Doc2Vec, TaggedDocument
from sklearn.preprocessing import normalize

from altlexdb.alignment.articles import Twins, windows


def doc2vec_cosines(twins: Twins) -> np.ndarray:
    """Cosines, with source windows as rows and target windows as columns.

    Each pair of articles trains its own model, so its result depends on no other article and on no batch.
    """
    passages = [
        [lemma for i in window for lemma in article[i].words or article[i].lemmas]
        for article in (twins.source, twins.target)
        for window in windows(len(article))
    ]
    tagged = [TaggedDocument(words, [number]) for number, words in enumerate(passages)]
    model = Doc2Vec(tagged, dm=0, vector_size=100, min_count=1, sample=0, alpha=0.1, epochs=20, workers=1, seed=0)
    # What all passages of a topic share would put every cosine near 1.
    vectors = normalize(model.dv.vectors - model.dv.vectors.mean(axis=0))
    source, target = np.vsplit(vectors, [2 * len(twins.source) - 1])
    return source @ target.T
