"""Check a dependency parse that came from a file."""

from collections.abc import Sequence

from altlexdb.errors import AltlexError
from altlexdb.records import Token

MAX_SENTENCE_WORDS = 10_000


def require_length(words: int, where: str) -> None:
    if words > MAX_SENTENCE_WORDS:
        raise AltlexError(f"{where}: a sentence may have at most {MAX_SENTENCE_WORDS:,} words; split it")


def require_tree(tokens: Sequence[Token], where: str) -> None:
    """Refuse heads that point outside the sentence or go round in a circle, on which rules would loop."""
    require_length(len(tokens), where)
    rooted: set[int] = set()
    for position in range(len(tokens)):
        path: set[int] = set()
        step: int | None = position
        while step is not None and step not in rooted:
            if not 0 <= step < len(tokens):
                raise AltlexError(f"{where}: a head is {step + 1}, but the sentence has {len(tokens)} words")
            if step in path:
                raise AltlexError(f"{where}: the heads form a cycle through word {step + 1}")
            path.add(step)
            step = tokens[step].head
        rooted |= path
