"""Label Studio's JSON, JSON-MIN, CSV and TSV exports: spans, relations, notes on spans, and choices."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from altlexdb.errors import AltlexError
from altlexdb.progress import log
from altlexdb.readers.annotations.batches import TEXT_COLUMNS
from altlexdb.readers.annotations.json_values import json_records, load_json, name_of, number_of, objects, shaped
from altlexdb.readers.annotations.offsets import whole_number
from altlexdb.readers.annotations.records import Annotations, Judgment, Link, Span, Work, relation
from altlexdb.readers.files import InputFile, Paths, find_files
from altlexdb.readers.tables import column_key, read_delimited
from altlexdb.records import Document

Json = dict[str, Any]

_SURROGATE = re.compile("[\ud800-\udfff]")
_RESULTS = re.compile(r'\s*(\[\s*\{\s*"|\{\s*"choices")')
_MINIMAL_FIELDS = {"id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time", "agreement"}


def read_labelstudio(
    paths: Paths, answer: str | None = None, text: str | None = None, name: str | None = None
) -> Annotations:
    found = Annotations()
    # Each question's judgments.
    questions: dict[str, list[Judgment]] = defaultdict(list)
    minimal = None
    for file in find_files(paths, (".json", ".jsonl", ".csv", ".tsv")):
        for where, task in _table_records(file) if file.suffix in (".csv", ".tsv") else json_records(file, "task"):
            if not isinstance(task.get("data"), dict):
                task, minimal = _expand_minimal(task, answer, where), file
            data = task["data"]
            if name and name not in data:
                raise AltlexError(f"{where}: it has no field {name!r}; it has {', '.join(data)}")
            key = _text_key(data, text, where)
            shown = shaped(data[key], str, key, where)
            item = name_of(data[name], f"its {name!r}", where) if name else number_of(task, shown, where)
            found.documents.append(Document(item, shown, where=where))
            if not name:
                found.numbered.setdefault(str(file), []).append(item)
            for worker, annotation in _latest(task, where).items():
                work = Work(item, worker, where, expert=annotation.get("ground_truth") is True)
                for question, label in _read_results(objects(annotation.get("result"), "result", where), work).items():
                    questions[question].append(Judgment(item, worker, label, where, expert=work.expert))
                found.works.append(work)
    if not any(work.spans for work in found.works):
        if minimal and not answer:
            raise AltlexError(f"{minimal}: this export does not mark its choices; name their field with --answer")
        found.works = [] if questions else found.works
    if (answer and answer not in questions) or (not answer and len(questions) > 1 and not found.works):
        raise AltlexError(f"choose a question with --answer; the export answers: {', '.join(questions) or 'none'}")
    if not answer and len(questions) > 1:
        log.warning("choices left out; to read one question's, add --answer: %s", ", ".join(questions))
    elif questions:
        found.judgments = questions[answer or next(iter(questions))]
    return found


def _table_records(file: InputFile) -> Iterator[tuple[str, Json]]:
    """A CSV or TSV export has the records of JSON-MIN, with regions and multiple choices as JSON in their cells."""
    header, rows = read_delimited(file, ["annotator", "annotation_id"])
    keys = [column_key(name) if column_key(name) in _MINIMAL_FIELDS else name.strip() for name in header]
    for line, cells in rows:
        where = f"{file}, line {line}"
        filled = {key: cell for key, cell in zip(keys, cells, strict=False) if cell.strip()}
        yield where, {key: load_json(cell, where) if _RESULTS.match(cell) else cell for key, cell in filled.items()}


def _text_key(data: Json, named: str | None, where: str) -> str:
    texts = [key for key, value in data.items() if isinstance(value, str)]
    likely = [key for key in texts if (key == named if named else key.lower() in TEXT_COLUMNS or len(texts) == 1)]
    if len(likely) != 1 and not (named is None and "text" in likely):
        raise AltlexError(f"{where}: say with --text which field holds the text: {', '.join(texts) or 'it has none'}")
    key = "text" if "text" in likely else likely[0]
    if re.fullmatch(r"(/data/|(https?|s3|gs|azure-blob)://)\S+", data[key]):
        raise AltlexError(f"{where}: {key!r} holds the address of a file, not its text; put the text in the export")
    return key


def _latest(task: Json, where: str) -> dict[str, Json]:
    """Each worker's last annotation. A skipped task was not read, and drafts and predictions are no one's work."""
    latest = {}
    annotations = objects(task.get("annotations") or task.get("completions"), "annotations", where)
    for annotation in sorted(annotations, key=lambda annotation: str(annotation.get("updated_at", ""))):
        if not (annotation.get("was_cancelled") or annotation.get("skipped")):
            author = annotation.get("completed_by", "annotator")
            if isinstance(author, dict):
                # The flat exports name such a user by address, and one person must have one name.
                author = author.get("email") or author.get("id")
            latest[name_of(author, "completed_by", where)] = annotation
    return latest


def _read_results(results: list[Json], work: Work) -> dict[str, str]:
    """Fill in the work's spans and links, and return the answer to each question about the whole text."""
    where, answers = work.file, {}
    regions: dict[str, str] = {}
    about_regions = []
    for result in results:
        value = shaped(result.get("value", {}), dict, "a result's value", where)
        kind = str(result.get("type")).strip().lower()
        if kind == "labels":
            pieces = ((whole_number(value.get("start"), where), whole_number(value.get("end"), where)),)
            # Older versions could cut the quote in the middle of an emoji.
            quote = value.get("text") if isinstance(value.get("text"), str) else None
            quote = None if quote is None or _SURROGATE.search(quote) else quote
            for label in _names(value.get("labels"), where):
                work.spans.append(Span(label, pieces, quote, f"T{len(work.spans) + 1}"))
                regions.setdefault(str(result.get("id")), f"T{len(work.spans)}")
        elif kind.endswith("labels") or "labels" in value:
            raise AltlexError(f"{where}: it has {kind!r}, but only Labels on a Text have offsets into a text")
        elif kind == "relation" or "start" in value:
            about_regions.append(result)
        elif chosen := value.get("choices") or value.get("rating"):
            answers[str(result.get("from_name"))] = "|".join(sorted(_names(chosen, where)))
    for result in about_regions:
        _read_link(result, regions, work)
    return answers


def _read_link(result: Json, regions: dict[str, str], work: Work) -> None:
    if result.get("type") == "relation":
        ends = [regions.get(str(result.get(key)), "") for key in ("from_id", "to_id")]
        if not all(ends):
            raise AltlexError(f"{work.file}: a relation refers to a region that has no label or is not there")
        ways = {"left": [ends[::-1]], "bi": [ends, ends[::-1]]}.get(str(result.get("direction")), [ends])
        for label in _names(result.get("labels") or "relation", work.file):
            for source, target in ways:
                work.links.append(relation(f"R{len(work.links) + 1}", label, source, target))
    elif region := regions.get(str(result.get("id"))):
        question, value = name_of(result.get("from_name"), "from_name", work.file), result["value"]
        if result.get("type") == "textarea":
            words = " ".join(_names(value.get("text"), work.file))
            work.links.append(Link(f"#{len(work.links) + 1}", "note", question, region, text=words))
        for choice in _names(value.get("choices") or value.get("rating"), work.file):
            work.links.append(Link(f"A{len(work.links) + 1}", "attribute", question, region, value=choice))


def _names(value: object, where: str) -> list[str]:
    values = value if isinstance(value, list) else [] if value is None else [value]
    return [name_of(item, "a label or choice", where) for item in values]


def _expand_minimal(record: Json, answer: str | None, where: str) -> Json:
    """JSON-MIN has one object for each annotation, with its results and the task's fields side by side."""
    if "annotator" not in record and "annotation_id" not in record and "id" not in record:
        raise AltlexError(f"{where}: not a Label Studio task: it has neither 'data' nor 'annotator'")
    data, results = {}, []
    for key, value in record.items():
        if isinstance(value, list) and any(isinstance(item, dict) and "labels" in item for item in value):
            results += [{"type": "labels", "value": item} for item in value]
        elif key == answer:
            results.append({"from_name": key, "value": value if isinstance(value, dict) else {"choices": value}})
        elif key not in _MINIMAL_FIELDS:
            data[key] = value
    annotation = {"completed_by": record.get("annotator"), "result": results}
    return {"id": record.get("id"), "data": data, "annotations": [annotation] if record.get("annotator") else []}
