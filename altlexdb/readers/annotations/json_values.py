"""Take values out of the JSON that annotation tools export, with a message when the shape is not theirs."""

import hashlib
import json
from collections.abc import Iterator
from typing import Any, TypeVar

from altlexdb.errors import AltlexError
from altlexdb.readers.files import InputFile
from altlexdb.readers.tables import json_lines

T = TypeVar("T")

_KINDS: dict[type, str] = {dict: "an object", list: "a list", str: "text"}


def load_json(text: str, where: str, *, whole_file: bool = False) -> Any:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError) as error:
        line = f", line {error.lineno}" if whole_file and isinstance(error, json.JSONDecodeError) else ""
        raise AltlexError(f"{where}{line}: not valid JSON: {getattr(error, 'msg', error)}") from error
    return value


def json_records(file: InputFile, noun: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each object of a JSON or JSONL file, after its place for messages."""
    if file.suffix in (".jsonl", ".ndjson"):
        yield from ((f"{file}, line {line}", record) for line, record in json_lines(file))
    elif file.suffix == ".json":
        value = load_json(file.read(), str(file), whole_file=True)
        for number, record in enumerate(value if isinstance(value, list) else [value], 1):
            where = f"{file}, {noun} {number}"
            yield where, shaped(record, dict, f"each {noun}", where)
    else:
        raise AltlexError(f"{file}: not a .json or .jsonl file; export the project as JSON or JSONL")


def shaped(value: object, kind: type[T], what: str, where: str) -> T:
    if not isinstance(value, kind):
        raise AltlexError(f"{where}: {what} must be {_KINDS[kind]}, not {json.dumps(value)[:40]}")
    if isinstance(value, str) and not value.isascii() and value.encode(errors="replace").decode() != value:
        raise AltlexError(f"{where}: a \\u escape in {what} holds half of a character")
    return value


def objects(value: object, what: str, where: str) -> list[dict[str, Any]]:
    """A list of objects. A missing one is empty."""
    return [shaped(item, dict, f"each of {what}", where) for item in shaped(value or [], list, what, where)]


def name_of(value: object, what: str, where: str) -> str:
    """An id or a label, which tools write as text or as a number."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if name := shaped(str(value) if isinstance(value, int | float) else value, str, what, where).strip():
        return name
    raise AltlexError(f"{where}: {what} is empty")


def number_of(record: dict[str, Any], text: str, where: str) -> str:
    """The tool's id of a text. A file that has been stripped of ids gets a digest of the text."""
    if record.get("id") is None:
        return hashlib.sha256(text.encode()).hexdigest()[:12]
    return name_of(record["id"], "its 'id'", where)
