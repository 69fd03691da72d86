"""The shapes that readers and parsers yield, so that one loader serves every format."""

from dataclasses import dataclass, field
from typing import NamedTuple

MAX_DOCUMENT_CHARACTERS = 20_000_000


class Token(NamedTuple):
    """Offsets count within the document. `head` is a position in the sentence, or None for the root."""

    start_char: int
    end_char: int
    text: str
    lemma: str | None = None
    pos: str | None = None
    tag: str | None = None
    head: int | None = None
    dep: str | None = None
    entity: str | None = None
    morph: str | None = None
    chunk: int | None = None


class Sentence(NamedTuple):
    tokens: list[Token]
    tree: str | None = None


@dataclass(slots=True)
class Parse:
    """A document's parse as its file gave it."""

    parser: str
    scheme: str
    sentences: list[Sentence] = field(default_factory=list)


@dataclass(slots=True)
class Document:
    name: str
    text: str
    title: str | None = None
    language: str = "en"
    tokenized: bool = False
    parse: Parse | None = None
    # The file and line, for messages.
    where: str = ""
    # Set when the name was made from a file's name, or from its name and a row's number.
    origin: str | None = None
    origin_row: int | None = None
