"""Choose the documents that a tagger must not see."""

import hashlib
from collections.abc import Collection, Iterable


def text_digest(text: str) -> str:
    """Copies of a text share a digest, whatever their names and white space."""
    return hashlib.md5("".join(text.split()).encode(), usedforsecurity=False).hexdigest()


def held_out(digests: Iterable[str], with_experts: Collection[str], share: float, seed: int) -> set[str]:
    """Up to `share` of the texts. Where experts marked some, only those are worth holding out."""
    distinct = set(digests)
    ranked = sorted(distinct.intersection(with_experts) or distinct, key=lambda digest: text_digest(f"{seed}:{digest}"))
    return set(ranked[: int(len(distinct) * share)])
