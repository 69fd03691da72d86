"""The shapes that every annotation reader yields, so that one loader serves every format."""

from dataclasses import dataclass, field
from typing import NamedTuple

from altlexdb.records import Document

# The start and end of each fragment of a span. Most spans have one.
Pieces = tuple[tuple[int, int], ...]


class Span(NamedTuple):
    label: str
    pieces: Pieces
    # The span's words as the file repeats them, if it does.
    quote: str | None = None
    local_id: str | None = None
    line: int = 0


class Link(NamedTuple):
    """A relation, event, attribute or note, with the columns of `span_links`."""

    local_id: str
    kind: str
    type: str
    target: str | None = None
    arguments: list[dict[str, str | None]] | None = None
    value: str | None = None
    text: str | None = None


def relation(local_id: str, type_: str, source: str, target: str) -> Link:
    arguments: list[dict[str, str | None]] = [{"role": "Arg1", "target": source}, {"role": "Arg2", "target": target}]
    return Link(local_id, "relation", type_, arguments=arguments)


@dataclass(slots=True)
class Work:
    """One worker's reading of one document. Without spans it means "read it, found nothing"."""

    document: str
    worker: str
    # The file, and the line if there is one, for messages.
    file: str
    line: int = 0
    spans: list[Span] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    # The label that was asked for; None means all of them.
    label: str | None = None
    accepted: bool = True
    expert: bool = False
    # How the format counts offsets; see `offsets.QUIRKS`.
    counting: frozenset[str] = frozenset()

    def where(self, span: Span | None = None) -> str:
        line = (span and span.line) or self.line
        return f"{self.file}, line {line}" if line else self.file


class Judgment(NamedTuple):
    item: str
    worker: str
    label: str
    where: str
    accepted: bool = True
    expert: bool = False


@dataclass(slots=True)
class Annotations:
    """All that a set of files holds. Work may also refer to documents that are already stored."""

    documents: list[Document] = field(default_factory=list)
    works: list[Work] = field(default_factory=list)
    judgments: list[Judgment] = field(default_factory=list)
    # Each file's documents that are named by a tool's number, which means nothing outside that tool.
    numbered: dict[str, list[str]] = field(default_factory=dict)
