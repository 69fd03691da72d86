"""Plain tables with one span, or one judgment, on each row."""

from altlexdb.errors import AltlexError
from altlexdb.readers.annotations.offsets import whole_number
from altlexdb.readers.annotations.records import Annotations, Judgment, Span, Work
from altlexdb.readers.files import Paths, find_files
from altlexdb.readers.tables import TABLE_SUFFIXES, read_rows

_WORKER = "worker|worker_id|workerid|annotator|annotator_id|user"
_SPAN_COLUMNS = [
    "document|doc|document_name|doc_id|document_id|name",
    "label|type|tag",
    "start|start_char|start_offset|begin",
    "end|end_char|end_offset",
]
_JUDGMENT_COLUMNS = ["item|item_id|task|task_id|document", "label|answer|judgment|response"]
# How R, pandas and SQL tools write an empty number.
_NO_OFFSET = {"", "na", "nan", "null", "none", "<na>"}
_FALSE = {"false", "f", "no", "0", "0.0"}


def read_spans(paths: Paths, worker: str | None = None) -> Annotations:
    """`worker` names the author of a table that has no worker column."""
    works: dict[tuple[str, str, str, bool], Work] = {}
    for file in find_files(paths, TABLE_SUFFIXES):
        required, optional = _columns(_SPAN_COLUMNS, worker)
        name = str(file)
        for line, cells in read_rows(file, required, [*optional, "text|span_text|quote"]):
            document, label, start, end, author, source, accepted, quote = cells
            key = (
                _filled(document, "document", name, line),
                _filled(worker if author is None else author, "worker", name, line),
                name,
                _is_expert(source, name, line),
            )
            work = works.get(key) or works.setdefault(key, Work(*key[:3], line, expert=key[3]))
            work.accepted &= _is_accepted(accepted)
            if offsets := _offsets(start or "", end or "", name, line):
                work.spans.append(Span(_filled(label, "label", name, line), (offsets,), quote or None, None, line))
    return Annotations(works=list(works.values()))


def read_judgments(paths: Paths, worker: str | None = None) -> Annotations:
    judgments = []
    for file in find_files(paths, TABLE_SUFFIXES):
        name = str(file)
        for line, (item, label, author, source, accepted) in read_rows(file, *_columns(_JUDGMENT_COLUMNS, worker)):
            judgments.append(
                Judgment(
                    _filled(item, "item", name, line),
                    _filled(worker if author is None else author, "worker", name, line),
                    _filled(label, "label", name, line),
                    f"{name}, line {line}",
                    _is_accepted(accepted),
                    _is_expert(source, name, line),
                )
            )
    return Annotations(judgments=judgments)


def _columns(own: list[str], worker: str | None) -> tuple[list[str], list[str]]:
    """The required and optional columns, which always come in this order."""
    columns = [*own, _WORKER, "source", "accepted"]
    required = len(own) + (worker is None)
    return columns[:required], columns[required:]


def _filled(cell: str | None, column: str, file: str, line: int) -> str:
    if value := (cell or "").strip():
        return value
    raise AltlexError(f"{file}, line {line}: the {column} is empty")


def _is_expert(source: str | None, file: str, line: int) -> bool:
    source = source and source.strip().lower()
    if source in ("consensus", "model"):
        raise AltlexError(
            f"{file}, line {line}: the source is {source}, and such rows must not count as votes; "
            "leave them out, or rename the source column"
        )
    return source == "expert"


def _is_accepted(accepted: str | None) -> bool:
    return accepted is None or accepted.strip().lower() not in _FALSE


def _offsets(start: str, end: str, file: str, line: int) -> tuple[int, int] | None:
    if start.isdecimal() and end.isdecimal() and len(start + end) < 20:
        return int(start), int(end)
    if {start.strip().lower(), end.strip().lower()} <= _NO_OFFSET:
        return None
    where = f"{file}, line {line}"
    return whole_number(start, where), whole_number(end, where)
