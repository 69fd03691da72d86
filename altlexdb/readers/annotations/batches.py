"""What the CSV files of crowdsourcing platforms share: named columns, and answers with several choices."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from altlexdb.errors import AltlexError
from altlexdb.readers.annotations.records import Judgment
from altlexdb.readers.files import InputFile
from altlexdb.readers.tables import column_key, read_delimited

# Columns that hold the text that was shown, in order of preference.
TEXT_COLUMNS = ("text", "sentence", "passage", "paragraph", "content", "abstract", "tweet")
_BETWEEN_CHOICES = re.compile(r"[\r\n|]+|(?<=\]) (?=\[)")


class Row(NamedTuple):
    line: int
    # Each cell under its `column_key`.
    cells: dict[str, str]


def read_batch(file: InputFile, required: Sequence[str]) -> list[Row]:
    header, records = read_delimited(file, required)
    keys = [column_key(name) for name in header]
    for key in keys:
        if key and keys.count(key) > 1:
            raise AltlexError(f"{file}: two columns are named {key!r}; rename one")
    rows = [Row(line, dict(zip(keys, cells, strict=False))) for line, cells in records]
    if not rows:
        raise AltlexError(f"{file}: it has a header but no rows")
    return rows


def filled(file: InputFile, row: Row, key: str) -> str:
    if value := row.cells[key].strip():
        return value
    raise AltlexError(f"{file}, line {row.line}: the {key} is empty")


def choose(file: object, option: str, name: str, keys: Iterable[str], prefix: str = "") -> str:
    """The key that an option names, with or without the platform's prefix."""
    keys = list(keys)
    for key in (prefix + column_key(name), column_key(name)):
        if key in keys:
            return key
    raise AltlexError(f"{file}: {option} {name!r} names nothing here; choose from {', '.join(keys)}")


def choices_in(answer: str) -> list[str]:
    """The ticked boxes of one cell, in a fixed order."""
    return sorted({choice.strip() for choice in _BETWEEN_CHOICES.split(answer)} - {""})


def split_choices(judgments: Sequence[Judgment]) -> list[Judgment]:
    """Turn each answer into a yes or no for every choice that anyone made, under the item ITEM:CHOICE."""
    offered = sorted({choice for judgment in judgments for choice in choices_in(judgment.label)})
    return [
        judgment._replace(item=f"{judgment.item}:{choice}", label="yes" if choice in ticked else "no")
        for judgment in judgments
        for ticked in [choices_in(judgment.label)]
        for choice in offered
    ]
