"""Two parsed articles with one title, and the passages that links between their sentences make."""

from typing import NamedTuple

import numpy as np

# Linking a pair's words takes time and memory in proportion to the product of its passages' lengths.
MAX_PASSAGE_CHARACTERS = 5_000
# Two matching sentences in a row also match as one passage, which is right only if it scores clearly better.
TWO_BY_TWO_HANDICAP = np.float32(0.1)


class Sentence(NamedTuple):
    """The lists have an entry for each token. A head is a position, and the root is its own head."""

    start_char: int
    end_char: int
    text: str
    lemmas: list[str]
    pos: list[str]
    heads: list[int]
    deps: list[str]

    @property
    def words(self) -> list[str]:
        return [lemma for lemma, pos in zip(self.lemmas, self.pos, strict=True) if pos != "PUNCT"]


class Twins(NamedTuple):
    source_document_id: int
    target_document_id: int
    title: str
    source: list[Sentence]
    target: list[Sentence]


class PassagePair(NamedTuple):
    source_start: int
    source_end: int
    target_start: int
    target_end: int
    score: float


# The score of each linked source sentence and target sentence, by their positions.
Links = dict[tuple[int, int], float]


def windows(count: int) -> list[tuple[int, ...]]:
    """Every passage of an article: each sentence, and then each two in a row."""
    return [(i,) for i in range(count)] + [(i, i + 1) for i in range(count - 1)]


def best_first(scores: np.ndarray, least: float) -> Links:
    """Link source windows (rows) to target windows from the best score down, using no sentence twice."""
    sources, targets = (windows((size + 1) // 2) for size in scores.shape)
    two_by_two = np.outer([len(window) == 2 for window in sources], [len(window) == 2 for window in targets])
    scores = scores - TWO_BY_TWO_HANDICAP * two_by_two
    rows, columns = np.nonzero(scores >= least)
    # Rounding lets the shorter passage win a tie.
    order = np.argsort(-scores[rows, columns].round(5), kind="stable")
    links: Links = {}
    free_sources, free_targets = set(range(len(sources))), set(range(len(targets)))
    for row, column in zip(rows[order].tolist(), columns[order].tolist(), strict=True):
        if free_sources.issuperset(sources[row]) and free_targets.issuperset(targets[column]):
            free_sources.difference_update(sources[row])
            free_targets.difference_update(targets[column])
            links |= {(s, t): float(scores[row, column]) for s in sources[row] for t in targets[column]}
    return links


def passage_pairs(twins: Twins, links: Links) -> list[PassagePair]:
    """Cover the links with passages of one or two sentences a side, in which every two sentences are linked."""
    waiting, pairs = dict(links), []
    for source, target in sorted(links):
        for more_source, more_target in ((1, 1), (0, 1), (1, 0), (0, 0)):
            block = {(s, t) for s in (source, source + more_source) for t in (target, target + more_target)}
            if block <= waiting.keys():
                pairs.append(
                    PassagePair(
                        twins.source[source].start_char,
                        twins.source[source + more_source].end_char,
                        twins.target[target].start_char,
                        twins.target[target + more_target].end_char,
                        round(sum(map(waiting.pop, sorted(block))) / len(block), 4),
                    )
                )
                break
    # A list or table that was read as one huge sentence must not stop the corpus from being mined.
    return [
        p for p in pairs if max(p.source_end - p.source_start, p.target_end - p.target_start) <= MAX_PASSAGE_CHARACTERS
    ]
