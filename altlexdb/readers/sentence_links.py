"""Read true links between the sentences of paired articles, in Wiki-Manual's two tables."""

import re

import polars as pl

from altlexdb.errors import AltlexError
from altlexdb.readers.files import InputFile
from altlexdb.readers.tables import read_rows

_SIDES = {"source": "source", "english": "source", "target": "target", "simple": "target"}
_OFFSET = re.compile(r"(\d{1,9})(?:[.,]0+)?")


def read_sentence_links(links_file: InputFile, units_file: InputFile) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The links (title, source_unit, target_unit), and the units (title, side, unit, start_char, end_char)."""
    units: dict[tuple[str, str, str], tuple[int, int]] = {}
    for line, cells in read_rows(units_file, ("title", "side", "unit", "start|start_char", "end|end_char")):
        title, side, unit, *offsets = (str(cell).strip() for cell in cells)
        where = f"{units_file}, line {line}"
        if side.lower() not in _SIDES:
            raise AltlexError(f"{where}: the side is {side!r}, but must be one of {', '.join(_SIDES)}")
        start, end = (int(match[1]) if (match := _OFFSET.fullmatch(offset)) else -1 for offset in offsets)
        if not 0 <= start < end:
            raise AltlexError(f"{where}: start and end must be whole numbers in that order, not {offsets}")
        if units.setdefault((title, _SIDES[side.lower()], unit), (start, end)) != (start, end):
            raise AltlexError(f"{where}: an earlier row gives the unit {unit!r} other offsets")

    links = set()
    for line, cells in read_rows(links_file, ("title", "source_unit|english_unit", "target_unit|simple_unit")):
        title, source, target = (str(cell).strip() for cell in cells)
        for side, unit in (("source", source), ("target", target)):
            if (title, side, unit) not in units:
                raise AltlexError(f"{links_file}, line {line}: {units_file} has no {side} unit {unit!r} in {title!r}")
        links.add((title, source, target))
    if not links:
        raise AltlexError(f"{links_file} holds no links")
    return (
        pl.DataFrame(sorted(links), ["title", "source_unit", "target_unit"], orient="row"),
        pl.DataFrame(
            [(*key, *span) for key, span in units.items()],
            ["title", "side", "unit", "start_char", "end_char"],
            orient="row",
        ),
    )
