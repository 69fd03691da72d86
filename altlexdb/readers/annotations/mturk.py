"""Mechanical Turk batch results: spans from crowd-entity-annotation, and judgments from any other question."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from altlexdb.errors import AltlexError
from altlexdb.progress import log
from altlexdb.readers.annotations.batches import (
    TEXT_COLUMNS,
    Row,
    choices_in,
    choose,
    filled,
    read_batch,
    split_choices,
)
from altlexdb.readers.annotations.json_values import load_json, name_of, objects
from altlexdb.readers.annotations.offsets import whole_number
from altlexdb.readers.annotations.records import Annotations, Judgment, Span, Work
from altlexdb.readers.files import InputFile, Paths, find_files
from altlexdb.readers.tables import column_key
from altlexdb.records import Document

# The page's script counts UTF-16 units, in a text whose CRLFs the browser has made LFs.
_COUNTING = frozenset(["utf16", "lf"])
_ENTITIES = "entities"


def read_mturk(
    paths: Paths, answer: str | None = None, text: str | None = None, name: str | None = None, each_choice: bool = False
) -> Annotations:
    found = Annotations()
    for file in find_files(paths, (".csv", ".tsv")):
        rows = read_batch(file, ["HITId", "WorkerId"])
        answers = [_answers(row, f"{file}, line {row.line}") for row in rows]
        question, has_spans = _question(file, answers, answer)
        name_key = choose(file, "--name", name, rows[0].cells, "input.") if name else "hitid"
        text_key = _text_key(file, rows, text, needed=has_spans)
        unanswered = 0
        for row, given in zip(rows, answers, strict=True):
            item, worker, where = filled(file, row, name_key), filled(file, row, "workerid"), f"{file}, line {row.line}"
            if text_key:
                found.documents.append(Document(item, row.cells[text_key], where=where))
            if question not in given:
                unanswered += 1
            elif has_spans:
                spans = [_span(entity, where) for entity in objects(given[question], _ENTITIES, where)]
                found.works.append(
                    Work(item, worker, str(file), row.line, spans, accepted=_accepted(row), counting=_COUNTING)
                )
            else:
                label = "|".join(choices_in(name_of(given[question], "the answer", where)))
                found.judgments.append(Judgment(item, worker, label, where, _accepted(row)))
        if unanswered:
            log.warning("%s: rows left out because they do not answer %s: %s", file, question, unanswered)
    if each_choice:
        found.judgments = split_choices(found.judgments)
    return found


def _accepted(row: Row) -> bool:
    return (
        row.cells.get("assignmentstatus", "").strip().lower() != "rejected" and not row.cells.get("reject", "").strip()
    )


def _answers(row: Row, where: str) -> dict[str, Any]:
    """Each question's answer, whether the batch has a column for each or all of them as JSON in one."""
    fields: dict[str, Any] = {}
    for key, cell in row.cells.items():
        if key.startswith("answer.") and cell.strip() not in ("", "{}"):
            if key == "answer.taskanswers":
                for form in objects(load_json(cell, where), "Answer.taskAnswers", where):
                    fields |= _flatten(form, "", 3)
            else:
                fields[key.removeprefix("answer.")] = load_json(cell, where) if key.endswith(f".{_ENTITIES}") else cell
    answers: dict[str, Any] = {}
    ticked: dict[str, list[str]] = defaultdict(list)
    for key, value in fields.items():
        question, _, part = key.rpartition(".")
        if question and part in (_ENTITIES, "label", "labels"):
            if part == "labels" and isinstance(value, str) and value.startswith("["):
                value = load_json(value, where)
            if part == _ENTITIES:
                answers[question] = value
            elif value not in (None, "", []):
                answers[question] = "|".join(map(str, value)) if isinstance(value, list) else value
        elif question and str(value).lower() in ("true", "false"):
            # Radio buttons and checkboxes come as one true or false for each choice.
            ticked[question] += [part] * (str(value).lower() == "true")
        elif value not in (None, "") and not isinstance(value, list | dict):
            answers[key] = value
    return answers | {question: "|".join(parts) for question, parts in ticked.items() if parts}


def _flatten(form: dict[str, Any], prefix: str, depth: int) -> Iterator[tuple[str, Any]]:
    for key, value in form.items():
        if isinstance(value, dict) and depth:
            yield from _flatten(value, f"{prefix}{column_key(key)}.", depth - 1)
        else:
            yield prefix + column_key(key), value


def _question(file: InputFile, answers: list[dict[str, Any]], named: str | None) -> tuple[str, bool]:
    """The question to read, and whether its answers are spans."""
    questions = {key: isinstance(value, list) for given in answers for key, value in given.items()}
    if named:
        key = choose(file, "--answer", column_key(named).removeprefix("answer."), questions)
        return key, questions[key]
    likely = [key for key, has_spans in questions.items() if has_spans] or list(questions)
    if not likely:
        raise AltlexError(f"{file}: no Answer. column holds an answer")
    if len(likely) > 1:
        raise AltlexError(f"{file}: it answers several questions; choose one with --answer: {', '.join(likely)}")
    return likely[0], questions[likely[0]]


def _text_key(file: InputFile, rows: list[Row], named: str | None, needed: bool) -> str | None:
    inputs = [key for key in rows[0].cells if key.startswith("input.")]
    if named:
        return choose(file, "--text", named, inputs, "input.")
    likely = inputs if len(inputs) == 1 and needed else [k for k in inputs if k.removeprefix("input.") in TEXT_COLUMNS]
    if needed and not likely:
        likely = [key for key in inputs if any(" " in row.cells[key].strip() for row in rows)]
    if needed and len(likely) != 1:
        raise AltlexError(
            f"{file}: say with --text which column the spans lie in: {', '.join(inputs) or 'it has none'}"
        )
    return likely[0] if len(likely) == 1 else None


def _span(entity: dict[str, Any], where: str) -> Span:
    start, end = (whole_number(entity.get(key), where) for key in ("startOffset", "endOffset"))
    return Span(name_of(entity.get("label"), "an entity's label", where), ((start, end),))
