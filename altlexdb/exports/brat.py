"""Write spans and their links as a brat project, which `ingest brat` reads back as it was."""

import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

import duckdb

from altlexdb.errors import AltlexError
from altlexdb.exports.annotated import Reading, anchored, choose_spans, readings
from altlexdb.progress import log
from altlexdb.readers.annotations.brat import EXPORT_MARK
from altlexdb.readers.annotations.standoff import UNCUT_NOTE, write_offsets
from altlexdb.store.connection import Connection
from altlexdb.store.rows import scalar

_NOT_IN_FILE_NAMES = re.compile(r'[%/\\:*?"<>|\x00-\x1f]|^[.~]|^_(?=_MACOSX)|[. ]$')
_NOT_IN_TYPES = re.compile(r"[%\s:]|^[#\[!<]")
_LINE_ENDS = "\n\r\x0b\x0c\x1c\x1d\x1e\x85\u2028\u2029"
_LINE, _LINE_END = re.compile(f"[^{_LINE_ENDS}]+"), re.compile(f"[{_LINE_ENDS}]")

_LAYOUTS = """
select source, any_value(worker), count(distinct worker), count(label), count(*) from exported_readings group by source
"""


def write(con: Connection, rows: duckdb.DuckDBPyRelation, path: Path) -> None:
    """A folder, or a zip file if the path ends in .zip. Each source gets its own project."""
    choose_spans(con, rows)
    if scalar(con, "select count(distinct corpus) > 1 from documents semi join exported_readings using (document_id)"):
        raise AltlexError("a brat project holds one corpus; choose it with --corpus")
    if path.suffix.lower() == ".zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in _files(con):
                archive.writestr(name, content)
        return
    for name, content in _files(con):
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        # Names that differ only in case must not overwrite each other where the disk ignores case.
        with (path / name).open("xb") as file:
            file.write(content.encode())


def _files(con: Connection) -> Iterator[tuple[str, str]]:
    sources = con.execute(_LAYOUTS).fetchall()
    projects = {}
    for source, worker, workers, labelled, total in sources:
        if 0 < labelled < total:
            log.warning("brat cannot say that only some %s assignments covered every label, so now all do", source)
        layout = "paper" if labelled == total else "annotators" if workers > 1 else "collection"
        projects[source] = _Project(f"{_file_name(source)}/" if len(sources) > 1 else "", layout, worker)
    for reading in readings(con):
        yield from projects[reading.source].files(reading)
    yield from (project.configuration() for project in projects.values())


class _Project:
    """Lays out one source's files, and notes the types that brat's configuration must list."""

    def __init__(self, folder: str, layout: str, worker: str) -> None:
        self.folder, self.layout, self.worker = folder, layout, worker
        self.written: set[str] = set()
        # Each kind's types, with their roles or values.
        self.types: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))

    def files(self, reading: Reading) -> Iterator[tuple[str, str]]:
        parts = reading.document.split("/")
        document = "/".join(map(_file_name, parts if all(parts) else [reading.document]))
        if self.layout != "paper":
            stem = self.folder + (
                document if self.layout == "collection" else f"{_file_name(reading.worker)}/{document}"
            )
            yield f"{stem}.txt", reading.text
            yield f"{stem}.ann", "".join(self._lines(reading.text, reading.spans, reading.links))
            return
        if document not in self.written:
            self.written.add(document)
            yield f"{self.folder}texts/{document}.txt", reading.text
        for label in reading.labels or ():
            slot = reading.worker.removeprefix(f"{label}/{reading.document}/")
            # A bare number would be read back as a slot, so a person's number is escaped.
            slot = _escape(re.compile(r"^\d"), slot) if reading.worker.isdigit() else _file_name(slot)
            spans = [span for span in reading.spans if span["label"] == label]
            lines = self._lines(reading.text, spans, anchored(spans, reading.links))
            yield f"{self.folder}annotations/{_file_name(label)}/{document}/{slot}.ann", "".join(lines)

    def _lines(self, text: str, spans: list[dict[str, Any]], links: list[dict[str, Any]]) -> Iterator[str]:
        taken, used = {row["local_id"] for row in (*spans, *links)}, set()
        span_ids, note_ids = _free_ids("T", taken), _free_ids("#", taken)
        for span in spans:
            local_id, label, whole = span["local_id"], _escape(_NOT_IN_TYPES, span["label"]), span["pieces"]
            if local_id in used or not re.fullmatch(r"T\S+", local_id or ""):
                local_id = next(span_ids)
            used.add(local_id)
            self.types["entity"][label] = set()
            pieces = [line.span() for start, end in whole for line in _LINE.finditer(text, start, end)] or whole
            words = _LINE_END.sub(" ", " ".join(text[start:end] for start, end in pieces))
            cut, uncut = write_offsets(tuple(pieces)), write_offsets(whole)
            yield f"{local_id}\t{label} {cut}\t{words}\n"
            if cut != uncut:
                yield f"{next(note_ids)}\t{UNCUT_NOTE} {local_id}\t{uncut} was cut to {cut}\n"
        for link in links:
            type_, arguments = _escape(_NOT_IN_TYPES, link["type"]), link["arguments"] or ()
            self.types[link["kind"]][type_] |= {a["role"] for a in arguments if a["role"]} or {link["value"]} - {None}
            fields = [
                *([f"{type_}:{link['target']}"] if link["kind"] == "event" else [type_, link["target"]]),
                *(":".join(filter(None, [argument["role"], argument["target"]])) for argument in arguments),
                link["value"],
            ]
            tail = f"\t{link['text'] or ''}" if link["kind"] in ("note", "normalization") else ""
            yield _LINE_END.sub(" ", f"{link['local_id']}\t{' '.join(filter(None, fields))}{tail}") + "\n"

    def configuration(self) -> tuple[str, str]:
        def declared(kind: str) -> list[tuple[str, list[str]]]:
            return [(name, sorted(parts)) for name, parts in sorted(self.types[kind].items())]

        worker = f" worker={_escape(_NOT_IN_TYPES, self.worker)}" if self.layout == "collection" else ""
        lines = [
            f"{EXPORT_MARK} layout={self.layout}{worker}",
            "[entities]",
            *sorted(self.types["entity"].keys() - self.types["event"].keys()),
            "[relations]",
            "<OVERLAP>\tArg1:<ANY>, Arg2:<ANY>, <OVL-TYPE>:<ANY>",
            *(f"{name}\t" + ", ".join(f"{role}:<ANY>" for role in roles) for name, roles in declared("relation")),
            *(
                f"{name}\tArg1:<ANY>, Arg2:<ANY>, <REL-TYPE>:symmetric-transitive"
                for name, _ in declared("equivalence")
            ),
            "[events]",
            *(
                f"{name}\t" + ", ".join(sorted({f"{role.rstrip('0123456789')}*:<ANY>" for role in roles}))
                for name, roles in declared("event")
            ),
            "[attributes]",
            *(
                f"{name}\tArg:<ANY>" + f", Value:{'|'.join(values)}" * bool(values)
                for name, values in declared("attribute")
            ),
        ]
        return f"{self.folder}annotation.conf", "\n".join(lines) + "\n"


def _free_ids(prefix: str, taken: set[str]) -> Iterator[str]:
    return (f"{prefix}{n}" for n in count(1) if f"{prefix}{n}" not in taken)


def _file_name(name: str) -> str:
    return _escape(_NOT_IN_FILE_NAMES, name)


def _escape(unsafe: re.Pattern[str], name: str) -> str:
    return unsafe.sub(lambda match: "".join(f"%{byte:02X}" for byte in match[0].encode()), name)
