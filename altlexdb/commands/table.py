"""Lay rows out for a terminal. It does not use rich, whose import takes as long as a small query."""

import re
import shutil
import sys
import unicodedata
from collections.abc import Sequence
from itertools import zip_longest

MAX_CELL_CHARACTERS = 600
# A column is not squeezed below this width. When that does not fit, each row is printed as a record.
_NARROWEST = 14
_BOLD, _MARK, _PLAIN = "\x1b[1m", "\x1b[1;33m", "\x1b[0m"
# Corpus text must not be able to send commands to the terminal.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def render_table(columns: Sequence[str], rows: Sequence[Sequence[object]], colour: bool) -> str:
    names = [_text(name) for name in columns]
    cells = [[_text(value) for value in row] for row in rows]
    room = shutil.get_terminal_size((120 if sys.stdout.isatty() else 200, 0)).columns
    widths = [
        max(_width(line) for cell in column for line in cell.split("\n")) for column in zip(names, *cells, strict=True)
    ]
    least = [min(width, max(_NARROWEST, _width(name))) for name, width in zip(names, widths, strict=True)]
    if colour and "connective" in names:
        cells = [_highlight(names, row) for row in cells]
    if sum(least) + 2 * len(names) > room and rows:
        margin = max(map(_width, names))
        sizes = [margin, max(_NARROWEST, room - margin - 2)]
        return "\n\n".join("\n".join(_lines(pair, sizes) for pair in zip(names, row, strict=True)) for row in cells)
    while sum(widths) + 2 * len(names) > room and widths != least:
        widths[max(range(len(names)), key=lambda i: widths[i] * (widths[i] > least[i]))] -= 1
    # A concordance's left context lines up against its match.
    flush = names.index("left") if {"left", "match"} <= set(names) else None
    header = _lines(names, widths, flush)
    lines = [_BOLD + header + _PLAIN if colour else header, _lines(["─" * width for width in widths], widths)]
    return "\n".join(lines + ([_lines(row, widths, flush) for row in cells] or ["(no rows)"]))


def _text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.4g}" if 0 < abs(value) < 0.001 else str(round(value, 4))
    text = "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)
    if len(text) > MAX_CELL_CHARACTERS:
        text = f"{text[:MAX_CELL_CHARACTERS]}… (cut from {len(text):,} characters)"
    return _CONTROL.sub("�", re.sub(r"\r\n?", "\n", text).replace("\t", " "))


def _highlight(names: list[str], row: list[str]) -> list[str]:
    """Colour the connective in its own column and in the sentence."""
    phrase = row[names.index("connective")]
    pattern = re.compile(rf"(?<!\w){re.escape(phrase)}(?!\w)")
    marked = re.sub(r"\S+", lambda word: _MARK + word[0] + _PLAIN, phrase)
    return [
        pattern.sub(lambda _: marked, cell) if name in ("connective", "sentence") else cell
        for name, cell in zip(names, row, strict=True)
    ]


def _width(text: str) -> int:
    text = text.replace(_MARK, "").replace(_PLAIN, "")
    if text.isascii():
        return len(text)
    return sum(0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)


def _wrap(text: str, width: int) -> list[str]:
    lines = []
    for paragraph in text.split("\n"):
        line = ""
        for word in re.findall(r"\s*\S+", paragraph):
            # A word wider than the column, as Japanese text is, breaks anywhere.
            for piece in word if _width(word.strip()) > width and _MARK not in word else [word]:
                if line and _width(line + piece) > width:
                    lines.append(line)
                    line, piece = "", piece.lstrip()
                line += piece
        lines.append(line)
    return lines


def _lines(cells: Sequence[str], widths: Sequence[int], flush_right: int | None = None) -> str:
    wrapped = zip_longest(*map(_wrap, cells, widths), fillvalue="")
    return "\n".join(
        "  ".join(
            (str.rjust if column == flush_right else str.ljust)(part, len(part) + widths[column] - _width(part))
            for column, part in enumerate(line)
        ).rstrip()
        for line in wrapped
    )
