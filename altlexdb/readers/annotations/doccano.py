"""doccano's JSONL exports of spans, relations and categories, with one file for each member or one for all."""

from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any

from altlexdb.errors import AltlexError
from altlexdb.progress import log
from altlexdb.readers.annotations.json_values import json_records, name_of, number_of, objects, shaped
from altlexdb.readers.annotations.offsets import whole_number
from altlexdb.readers.annotations.records import Annotations, Judgment, Span, Work, relation
from altlexdb.readers.files import Paths, find_files
from altlexdb.records import Document

# The editor counts as JavaScript does.
_COUNTING = frozenset(["utf16"])
_LABEL_FIELDS = ("label", "labels", "entities", "cats", "annotations")


def read_doccano(
    paths: Paths, worker: str | None = None, name: str | None = None, confirmed: bool = False
) -> Annotations:
    found = Annotations()
    for file in find_files(paths, (".json", ".jsonl")):
        member = worker or PurePosixPath(file.name).name
        for where, record in json_records(file, "example"):
            if not any(field in record for field in _LABEL_FIELDS):
                raise AltlexError(f"{where}: not a doccano example: it has no 'label', 'entities' or 'cats'")
            text = shaped(record.get("text", record.get("data")), str, "its 'text'", where)
            item = name_of(record.get(name), f"its {name!r}", where) if name else number_of(record, text, where)
            found.documents.append(Document(item, text, where=where))
            if not name:
                found.numbered.setdefault(str(file), []).append(item)
            works = {member: Work(item, member, where, counting=_COUNTING)}
            categories, ids = set(), {}
            for mark in _marks(record, where):
                if isinstance(mark, dict):
                    # Before version 1.3, one file held everyone's spans, each with its user's number.
                    author = name_of(mark.get("user", member), "user", where)
                    work = works.setdefault(author, Work(item, author, where, counting=_COUNTING))
                    work.spans.append(_span(mark, f"T{len(work.spans) + 1}", where))
                    ids[str(mark.get("id"))] = f"T{len(work.spans)}"
                else:
                    categories.add(name_of(mark, "a label", where))
            _read_relations(record, ids, works[member])
            found.works += [work for work in works.values() if work.spans or len(works) == 1]
            if categories:
                found.judgments.append(Judgment(item, member, "|".join(sorted(categories)), where))
    marked = [work for work in found.works if work.spans]
    if not marked and found.judgments:
        found.works = []
    elif not confirmed and len(marked) < len(found.works):
        log.warning(
            "examples without spans count as never seen: %s. doccano also lists those that a member never opened; "
            "if you exported only approved documents, add --confirmed",
            len(found.works) - len(marked),
        )
        found.works = marked
    return found


def _marks(record: dict[str, Any], where: str) -> Iterator[Any]:
    """Each span as an object, and each category as it is."""
    for field in _LABEL_FIELDS:
        value = record.get(field) or []
        for mark in value if isinstance(value, list) else [value]:
            if isinstance(mark, list) and len(mark) != 3:
                raise AltlexError(f"{where}: a span must be [start, end, label], not {str(mark)[:40]}")
            yield (
                dict(zip(("start_offset", "end_offset", "label"), mark, strict=True))
                if isinstance(mark, list)
                else mark
            )


def _span(mark: dict[str, Any], local_id: str, where: str) -> Span:
    start, end = (whole_number(mark.get(key), where) for key in ("start_offset", "end_offset"))
    return Span(name_of(mark.get("label"), "a span's label", where), ((start, end),), None, local_id)


def _read_relations(record: dict[str, Any], ids: dict[str, str], work: Work) -> None:
    for number, link in enumerate(objects(record.get("relations"), "relations", work.file), 1):
        source, target = (ids.get(str(link.get(key))) for key in ("from_id", "to_id"))
        if not (source and target):
            raise AltlexError(f"{work.file}: a relation refers to an entity that the example lacks")
        work.links.append(
            relation(f"R{number}", name_of(link.get("type"), "a relation's type", work.file), source, target)
        )
