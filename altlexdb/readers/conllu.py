"""Documents with their parses from CoNLL-U (universaldependencies.org/format.html)."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from altlexdb.errors import AltlexError
from altlexdb.readers.dependencies import require_length, require_tree
from altlexdb.readers.files import InputFile
from altlexdb.records import Document, Parse, Sentence, Token

MAX_DOCUMENT_WORDS = 4_000_000

_ESCAPES = {"s": " ", "t": "\t", "r": "\r", "n": "\n", "p": "|", "\\": "\\"}
_ESCAPE = re.compile(r"\\([strnp\\]|u[0-9A-Fa-f]{4})")
_SPACY_ONLY = {"pobj", "prep", "attr", "ROOT"}


@dataclass
class _Block:
    """One sentence's lines."""

    line: int
    comments: dict[str, str] = field(default_factory=dict)
    words: list[list[str]] = field(default_factory=list)
    # The row of each written token, which may stand for several words, and how many.
    surface: list[tuple[list[str], int]] = field(default_factory=list)
    covered: int = 0


def read_conllu(file: InputFile, language: str = "en") -> Iterator[Document]:
    """One document for each `# newdoc`, or for the whole file."""
    blocks: list[_Block] = []
    number, size = 1, 0
    for block in _blocks(file):
        if blocks and {"newdoc", "newdoc id"} & block.comments.keys():
            yield _document(file, blocks, number, language)
            blocks, number, size = [], number + 1, 0
        blocks.append(block)
        if (size := size + len(block.words)) > MAX_DOCUMENT_WORDS:
            raise AltlexError(
                f"{file}, line {block.line}: a document may have at most {MAX_DOCUMENT_WORDS:,} words; "
                "start each document with a `# newdoc` line"
            )
    if blocks:
        yield _document(file, blocks, number, language)


def _blocks(file: InputFile) -> Iterator[_Block]:
    block = _Block(1)
    for number, line in enumerate(file.lines(), 1):
        # Files that were joined with cat keep their byte-order marks.
        line = line.lstrip("\ufeff \t\r\n")
        if not line:
            if block.surface:
                yield _closed(file, block)
                block = _Block(number + 1)
        elif line.startswith("#"):
            if block.surface:
                raise AltlexError(f"{file}, line {number}: a comment stands among words; is a blank line missing?")
            key, _, value = line[1:].partition("=")
            block.comments[key.strip()] = value.strip()
        else:
            _add_row(block, line.rstrip("\r\n\t ").split("\t"), f"{file}, line {number}")
    if block.surface:
        yield _closed(file, block)


def _closed(file: InputFile, block: _Block) -> _Block:
    if block.covered > len(block.words):
        raise AltlexError(f"{file}, sentence at line {block.line}: it ends before word {block.covered} of a range")
    return block


def _add_row(block: _Block, cells: list[str], where: str) -> None:
    if len(cells) != 10 or not cells[1].strip():
        raise AltlexError(f"{where}: a CoNLL-U line has 10 filled, tab-separated columns, but this has {len(cells)}")
    if "." in cells[0] and re.fullmatch(r"\d+\.\d+", cells[0]):
        return  # an empty node, which only the enhanced graph uses
    expected = len(block.words) + 1
    first, _, last = cells[0].partition("-")
    if first != str(expected) or ("-" in cells[0] and not (_is_id(last) and int(last) > expected)):
        raise AltlexError(
            f"{where}: the word's id is {cells[0][:30]!r}, but {expected} comes next; is a blank line missing?"
        )
    if cells[6] != "_" and not _is_id(cells[6]):
        raise AltlexError(f"{where}: the head is {cells[6][:30]!r}, but must be a word's id, 0 or _")
    require_length(expected, where)
    if expected > block.covered:
        block.covered = int(last or first)
        block.surface.append((cells, block.covered - expected + 1))
    if not last:
        block.words.append(cells)


def _is_id(cell: str) -> bool:
    return cell.isdecimal() and len(cell) < 9


def _document(file: InputFile, blocks: list[_Block], number: int, language: str) -> Document:
    header = blocks[0].comments
    is_spacy = any(word[7] in _SPACY_ONLY for block in blocks for word in block.words) and not any(
        word[7] in ("obj", "obl") for block in blocks for word in block.words
    )
    parse = Parse("conllu", header.get("dependency_scheme") or ("spacy" if is_spacy else "ud"))
    parts = [_white_space(_misc(blocks[0].surface[0][0]).get("SpacesBefore", ""))]
    offset = len(parts[0])
    for block in blocks:
        if parse.sentences and parts[-1] in ("", " ") and {"newpar", "newpar id"} & block.comments.keys():
            offset += 2 - len(parts[-1])
            parts[-1] = "\n\n"
        tokens: list[Token] = []
        for (cells, count), gap in zip(block.surface, _gaps(block), strict=True):
            tokens += _tokens(cells[1], block.words[len(tokens) : len(tokens) + count], offset, parse.scheme)
            parts += [cells[1], gap]
            offset += len(cells[1]) + len(gap)
        require_tree(tokens, f"{file}, sentence at line {block.line}")
        parse.sentences.append(Sentence(tokens))
    if "SpacesAfter" not in _misc(blocks[-1].surface[-1][0]):
        parts.pop()
    given = header.get("newdoc id")
    name = given or (f"{file.name}:{number}" if "newdoc" in header or number > 1 else file.name)
    title = header.get("title") or header.get("meta::title")
    where = f"{file}, line {blocks[0].line}"
    return Document(name, "".join(parts), title, language, False, parse, where, None if given else file.origin)


def _misc(cells: list[str]) -> dict[str, str]:
    return dict(item.partition("=")[::2] for item in cells[9].split("|"))


def _gaps(block: _Block) -> Iterator[str]:
    """The white space after each written token: from MISC, else from the `# text` line."""
    text, place = block.comments.get("text", ""), 0
    for cells, _ in block.surface:
        misc = _misc(cells) if "Space" in cells[9] else {}
        gap = "" if misc.get("SpaceAfter") == "No" else " "
        if text.startswith(cells[1], place):
            end = place = place + len(cells[1])
            while place < len(text) and text[place].isspace():
                place += 1
            gap = text[end:place] if place < len(text) else gap
        else:
            text = ""
        yield _white_space(misc["SpacesAfter"]) if "SpacesAfter" in misc else gap


def _white_space(escaped: str) -> str:
    """Anything but white space, such as the markup that some tokenisers keep here, becomes spaces."""
    text = _ESCAPE.sub(lambda match: _ESCAPES.get(match[1]) or chr(int(match[1][1:], 16)), escaped)
    return re.sub(r"\S", " ", text)


def _tokens(form: str, words: list[list[str]], start: int, scheme: str) -> Iterator[Token]:
    """Words that spell their token, as in "don't", divide it. Others, as in French "du", each cover all of it."""
    divides = "".join(word[1] for word in words) == form
    for word in words:
        text = word[1] if divides else form
        lemma, pos, tag, morph, head, dep = (None if cell in ("_", "") else cell for cell in word[2:8])
        entity = _misc(word).get("NER", "O") if "NER=" in word[9] else "O"
        yield Token(
            start,
            start + len(text),
            text,
            lemma,
            pos,
            tag,
            int(head) - 1 if head and int(head) else None,
            "ROOT" if dep == "root" and scheme == "spacy" else dep,
            None if entity == "O" else re.sub("^[BIESLU]-", "", entity),
            morph,
        )
        start += len(text) * divides
