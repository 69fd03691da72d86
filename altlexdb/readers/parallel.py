"""Parallel passages, and the labelled connectives that Hidey and McKeown published."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass

from altlexdb.errors import AltlexError
from altlexdb.readers.files import InputFile
from altlexdb.readers.tables import Columns, column_key, is_quoted, read_delimited, read_rows
from altlexdb.records import Document

_DIRECTIONS = {"0": None, "1": "reason", "2": "result"}
# In tokenised text a space follows a quotation mark, so one that has none is a spreadsheet's.
_SPREADSHEET_QUOTES = re.compile(r'"(?! )((?:[^"]|"")*+)"')
_PAIR_COLUMNS = ("source", "target")
_TEST_COLUMNS = ("prevwords|before", "altlex|connective", "currwords|after", "label")


@dataclass(slots=True)
class Passage(Document):
    """A document made from one row. A source is always followed by its target."""

    side: str | None = None
    # The connective's start and end, whether it is causal, and its direction.
    label: tuple[int, int, bool, str | None] | None = None


def read_pairs(file: InputFile, tokenized: bool) -> Iterator[Passage]:
    """One source and one target passage a line with a tab between them, or a table with those two columns."""
    origin = file.origin
    for row, (where, cells) in enumerate(_rows(file, _PAIR_COLUMNS, 2, tokenized), 1):
        if len(cells) > 2:
            raise AltlexError(f"{where}: a pair has two passages with one tab between them, but here are {len(cells)}")
        for side, text in zip(("source", "target"), (*cells, ""), strict=False):
            if not text.strip():
                raise AltlexError(f"{where}: the {side} passage is missing; put one tab between the two passages")
            name = f"{file.name}:{row}:{side}"
            yield Passage(name, text, tokenized=tokenized, where=where, origin=origin, origin_row=row, side=side)


def read_altlex(file: InputFile) -> Iterator[Passage]:
    """The training layout (label, then before, connective and after for each side) or the test layout."""
    origin, width = file.origin, 0
    for row, (where, cells) in enumerate(_rows(file, _TEST_COLUMNS, 7, tokenized=True), 1):
        width = width or (7 if any(cells[4:]) else 4)
        if len(cells) < width or any(cells[width:]):
            raise AltlexError(
                f"{where}: found {len(cells)} tab-separated columns. Each line needs 7 (label, then before, "
                "connective and after, twice) or each needs 4 (before, connective, after, label)"
            )
        sides: dict[str | None, list[str]] = (
            {"source": cells[1:4], "target": cells[4:7]} if width == 7 else {None: cells[:3]}
        )
        label = cells[0 if width == 7 else 3].strip().removesuffix(".0")
        if label not in _DIRECTIONS:
            raise AltlexError(f"{where}: the label is {label[:30]!r}, but must be 0, 1 or 2")
        # The training files say only whether a pair is causal.
        direction = None if width == 7 else _DIRECTIONS[label]
        for side, parts in sides.items():
            before, connective, after = (part.strip(" ") for part in parts)
            if not connective.strip():
                raise AltlexError(f"{where}: the connective is missing")
            start = len(before) + 1 if before else 0
            yield Passage(
                f"{file.name}:{row}:{side}" if side else f"{file.name}:{row}",
                " ".join(filter(None, (before, connective, after))),
                tokenized=True,
                where=where,
                origin=origin,
                origin_row=row,
                side=side,
                label=(start, start + len(connective), label != "0", direction),
            )


def _rows(file: InputFile, columns: Columns, width: int, tokenized: bool) -> Iterator[tuple[str, list[str]]]:
    """The named columns if there is a header, or else each line's cells, less empty ones past the width."""
    name = str(file)
    if _has_header(file, columns):
        yield from ((f"{name}, line {line}", list(map(str, cells))) for line, cells in read_rows(file, columns))
        return
    quoted = not tokenized and is_quoted(file)
    reader = csv.reader(file.lines(), delimiter="\t", quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE)
    for cells in reader:
        while len(cells) > width and not cells[-1].strip():
            cells.pop()
        is_header = len(cells) == len(columns) and all(
            column_key(a) in b.split("|") for a, b in zip(cells, columns, strict=True)
        )
        if any(map(str.strip, cells)) and not is_header:
            yield f"{name}, line {reader.line_num}", list(map(_unquoted, cells)) if tokenized else cells


def _has_header(file: InputFile, columns: Columns) -> bool:
    """A pipe can be read only once, so it is never searched for one."""
    if not file.path.is_file():
        return False
    if file.suffix in (".jsonl", ".ndjson", ".parquet"):
        return True
    try:
        read_delimited(file, columns)
    except AltlexError:
        return False
    return True


def _unquoted(cell: str) -> str:
    return match[1].replace('""', '"') if (match := _SPREADSHEET_QUOTES.fullmatch(cell)) else cell
