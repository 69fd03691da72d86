"""Read CSV, TSV, JSONL and Parquet tables as people save them. Every cell comes back as text."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any

import polars as pl

from altlexdb.errors import AltlexError
from altlexdb.readers.files import MAX_LINE_CHARACTERS, InputFile

TABLE_SUFFIXES = (".csv", ".tsv", ".jsonl", ".ndjson", ".parquet")
# How many lines of titles and notes may stand above the header.
_HEADER_WINDOW = 20
# Mechanical Turk's header ends with these columns, and its rows stop before them.
_LEFT_OFF = {"approve", "reject"}
_ONE_OBJECT = "JSONL has one whole object on each line"
_MAX_CELL_LINES = 1_000_000
# A writer that quotes cells leaves no quote in an unquoted one.
_CELL = r"""(?:"(?:[^"]++|"")*+"|[^"\t\r\n]*+)"""
_QUOTED_RECORD = re.compile(rf"{_CELL}(?:\t{_CELL})*+[\r\n]*")

# A line number, and a value for each column that was asked for. None means that the table lacks it.
Row = tuple[int, tuple[str | None, ...]]
# Each column's name, alone or with other spellings after a bar: "start|start_char".
Columns = Sequence[str]

csv.field_size_limit(MAX_LINE_CHARACTERS)


def read_rows(file: InputFile, required: Columns, optional: Columns = ()) -> Iterator[Row]:
    """Stream a table's rows, skipping empty ones. Header case, spacing and order do not matter."""
    if file.suffix == ".parquet":
        return _parquet_rows(file, required, optional)
    if file.suffix in (".jsonl", ".ndjson"):
        return _json_rows(file, required, optional)
    header, records = read_delimited(file, required)
    places = _places(file, header, required, optional)
    return ((line, tuple([None if i is None else cells[i] for i in places])) for line, cells in records)


def read_table(file: InputFile, required: Columns, optional: Columns = ()) -> pl.DataFrame:
    """A whole table: a `line` column, and a text column under the first spelling of each name."""
    schema = {"line": pl.Int64} | {name.split("|")[0]: pl.String for name in (*required, *optional)}
    return pl.DataFrame(((line, *cells) for line, cells in read_rows(file, required, optional)), schema, orient="row")


def column_key(name: str) -> str:
    """A header as it is compared: `Start Char` is `start_char`."""
    return re.sub(r"[\s_-]+", "_", name.strip().lower())


def read_delimited(file: InputFile, required: Columns) -> tuple[list[str], Iterator[tuple[int, list[str]]]]:
    """The header of a CSV or TSV file, and its records with their line numbers, each as wide as the header."""
    lines = file.lines()
    top = list(islice(lines, _HEADER_WINDOW))
    skip, delimiter, header = _find_header(file, top, required)
    quote = None if delimiter == "\t" and not is_quoted(file, skip) else '"'
    # A header typed as "name, text" shows that the space belongs to the delimiter.
    spaced = f"{delimiter} " in top[skip - 1]
    reader = csv.reader(
        chain(top[skip:], lines), delimiter=delimiter, quotechar=quote, skipinitialspace=spaced, strict=True
    )

    def records() -> Iterator[tuple[int, list[str]]]:
        line, width = skip + 1, len(header)
        try:
            for cells in reader:
                if any(map(str.strip, cells)):
                    if len(cells) < width and set(map(column_key, header[len(cells) :])) <= _LEFT_OFF:
                        cells += [""] * (width - len(cells))
                    if len(cells) < width or (len(cells) > width and any(map(str.strip, cells[width:]))):
                        raise AltlexError(
                            f"{file}, line {line}: the header has {width} columns, but this row has {len(cells)}. "
                            f"A cell that holds {delimiter!r} or a line break needs quotes"
                        )
                    yield line, cells
                line = skip + reader.line_num + 1
        except csv.Error as error:
            raise AltlexError(f"{file}, line {line}: a quote is misplaced or never closed ({error})") from error

    return header, records()


def _find_header(file: InputFile, top: list[str], required: Columns) -> tuple[int, str, list[str]]:
    """How many lines the header ends, and the delimiter under which it has the required columns."""
    best: list[str] = []
    for number, line in enumerate(top, 1):
        for delimiter in "\t,;|" if file.suffix == ".tsv" else ",;\t|":
            header = _cells(line, delimiter)
            if header and all(_matches(header, name) for name in required):
                # Under rows of its own width, this may be a row that happens to hold a column's name.
                if {len(_cells(above, delimiter)) for above in top[: number - 1]} == {len(header)} != {1}:
                    raise AltlexError(
                        f"{_missing(file, _cells(top[0], delimiter), required)}. "
                        f"If line {number} is the header, delete the lines above it"
                    )
                return number, delimiter, header
            if number == 1 and len(header) > len(best):
                best = header
    raise _missing(file, best, required)


def _cells(line: str, delimiter: str) -> list[str]:
    """One line's cells, up to the last that is filled."""
    cells = next(csv.reader([line.rstrip("\r\n")], delimiter=delimiter, skipinitialspace=True), [])
    while cells and not cells[-1].strip():
        cells.pop()
    return cells


def is_quoted(file: InputFile, skip: int = 0) -> bool:
    """Whether a TSV file quotes its cells as spreadsheets do. Scripts mostly write quotes as plain text."""
    if not file.path.is_file():
        return False  # a pipe can be read only once
    record: list[str] = []
    quotes = 0
    for line in islice(file.lines(), skip, None):
        record.append(line)
        quotes += line.count('"')
        if quotes % 2:
            if len(record) > _MAX_CELL_LINES:
                return False
            continue
        # Lines that each have all their tabs are rows of their own, between which a quotation runs on.
        runs_on = len(record) > 1 and "\t" in line and len({part.count("\t") for part in record}) == 1
        if quotes and (runs_on or not _QUOTED_RECORD.fullmatch("".join(record))):
            return False
        record, quotes = [], 0
    return not record


def _matches(header: Sequence[str], name: str) -> list[int]:
    """The columns that have the first of the name's spellings to occur."""
    keys = [column_key(cell) for cell in header]
    found = ([i for i, key in enumerate(keys) if key == column_key(spelling)] for spelling in name.split("|"))
    return next(filter(None, found), [])


def _places(where: object, header: Sequence[str], required: Columns, optional: Columns) -> list[int | None]:
    if not all(_matches(header, name) for name in required):
        raise _missing(where, header, required)
    places = [_matches(header, name) for name in (*required, *optional)]
    for found in places:
        if len(found) > 1:
            raise AltlexError(f"{where}: two columns are named {header[found[0]]!r}; rename one")
    return [found[0] if found else None for found in places]


def _missing(where: object, header: Sequence[str], required: Columns) -> AltlexError:
    absent = ", ".join(repr(name.split("|")[0]) for name in required if not _matches(header, name))
    found = ", ".join(repr(cell[:30]) for cell in header[:12]) or "nothing"
    return AltlexError(f"{where}: no column named {absent}; the header has {found}")


def json_lines(file: InputFile, **options: Any) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each object of a JSONL file with its line number. The options go to `json.JSONDecoder`."""
    decoder = json.JSONDecoder(**options)
    for number, line in enumerate(file.lines(), 1):
        if not line.strip():
            continue
        try:
            # Files that were joined with cat keep their byte-order marks.
            record = decoder.decode(line.removeprefix("\ufeff"))
            if "\\ud" in line or "\\uD" in line:
                json.dumps(record, ensure_ascii=False).encode()
        except UnicodeEncodeError as error:
            raise AltlexError(f"{file}, line {number}: a \\u escape holds half of a character") from error
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", error)
            raise AltlexError(f"{file}, line {number}: not valid JSON: {cause}. {_ONE_OBJECT}") from error
        if not isinstance(record, dict):
            raise AltlexError(f"{file}, line {number}: not an object. {_ONE_OBJECT}")
        yield number, record


def _json_rows(file: InputFile, required: Columns, optional: Columns) -> Iterator[Row]:
    # Numbers stay as they were written, so an id such as 1e5 is not rewritten.
    return _record_rows(file, "line", json_lines(file, parse_int=str, parse_float=str), required, optional)


def _parquet_rows(file: InputFile, required: Columns, optional: Columns) -> Iterator[Row]:
    import pyarrow
    import pyarrow.parquet

    with file.open() as stream:
        try:
            table = pyarrow.parquet.ParquetFile(stream if stream.seekable() else io.BytesIO(stream.read()))
            header = table.schema_arrow.names
            wanted = [header[i] for i in _places(file, header, required, optional) if i is not None]
            records = (r for batch in table.iter_batches(1024, columns=wanted) for r in batch.to_pylist())
            yield from _record_rows(file, "row", enumerate(records, 1), required, optional)
        except pyarrow.ArrowException as error:
            raise AltlexError(f"{file}: not a readable Parquet file: {error}") from error


def _record_rows(
    file: InputFile,
    unit: str,
    records: Iterable[tuple[int, Mapping[str, Any]]],
    required: Columns,
    optional: Columns,
) -> Iterator[Row]:
    header: list[str] | None = None
    for number, record in records:
        if list(record) != header:
            header = list(record)
            places = _places(f"{file}, {unit} {number}", header, required, optional)
            keys = [None if i is None else header[i] for i in places]
        for key in keys:
            if key and isinstance(record[key], list | dict | bytes):
                raise AltlexError(f"{file}, {unit} {number}: {key!r} must be text or a number")
        yield (
            number,
            tuple([None if key is None else "" if record[key] is None else str(record[key]) for key in keys]),
        )
