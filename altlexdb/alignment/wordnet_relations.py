"""Word similarity from WordNet, which stands in for WikNet's graph of Wiktionary definitions."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import polars as pl

from altlexdb.locations import DATA

TABLE = DATA / "lexicons" / "wordnet_relations.parquet"
SYNONYM, NEIGHBOUR = 0.8, 0.5
_SENSES = 2


def wordnet_relations() -> pl.DataFrame:
    """Derive the shipped table from nltk's WordNet: the synonyms and neighbours of each common word.

    A word is common if WordNet's tagged texts have it. Only its two commonest senses in each word class
    count. A neighbour is a direct hypernym, a similar adjective or a derived form.
    """
    from nltk.corpus import wordnet

    rows = []
    for pos in "nvar":
        for word in wordnet.all_lemma_names(pos):
            senses = wordnet.lemmas(word, pos)[:_SENSES]
            for sense in senses if any(sense.count() for sense in senses) else ():
                synset = sense.synset()
                near = [lemma for other in synset.hypernyms() + synset.similar_tos() for lemma in other.lemmas()]
                rows += [(word, lemma.name().lower(), True) for lemma in synset.lemmas()]
                rows += [(word, lemma.name().lower(), False) for lemma in near + sense.derivationally_related_forms()]
    related = pl.DataFrame(
        [(*sorted(words), is_synonym) for *words, is_synonym in rows if "_" not in "".join(words)],
        schema=["lemma", "other", "is_synonym"],
        orient="row",
    )
    return related.filter(pl.col("lemma") != pl.col("other")).group_by("lemma", "other").max().sort("lemma", "other")


@cache
def _related() -> dict[str, list[tuple[str, bool]]]:
    related: dict[str, list[tuple[str, bool]]] = {}
    for lemma, other, is_synonym in pl.read_parquet(TABLE).iter_rows():
        related.setdefault(lemma, []).append((other, is_synonym))
        related.setdefault(other, []).append((lemma, is_synonym))
    return related


def word_similarities(lemmas: Sequence[str], others: Sequence[str]) -> np.ndarray:
    """σ of each lemma with each of the others, which are distinct: 1 if the same, and less if related."""
    columns = {other: column for column, other in enumerate(others)}
    similarities = np.zeros((len(lemmas), len(others)), np.float32)
    for row, lemma in enumerate(lemmas):
        for other, is_synonym in _related().get(lemma, ()):
            if other in columns:
                similarities[row, columns[other]] = SYNONYM if is_synonym else NEIGHBOUR
        if lemma in columns:
            similarities[row, columns[lemma]] = 1
    return similarities
