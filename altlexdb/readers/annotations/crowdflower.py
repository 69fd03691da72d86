"""The full reports of CrowdFlower, later called Figure Eight and Appen, which have one row for each judgment."""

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
from altlexdb.readers.annotations.records import Annotations, Judgment
from altlexdb.readers.files import InputFile, Paths, find_files
from altlexdb.records import Document


def read_crowdflower(
    paths: Paths, answer: str | None = None, text: str | None = None, name: str | None = None, each_choice: bool = False
) -> Annotations:
    found = Annotations()
    for file in find_files(paths, (".csv", ".tsv")):
        rows = _full_report(file)
        own = [key for key in rows[0].cells if key and not key.startswith("_")]
        question = choose(file, "--answer", answer, own) if answer else _question(file, rows, own)
        name_key = choose(file, "--name", name, rows[0].cells) if name else "_unit_id"
        shown = [key for key in TEXT_COLUMNS if key in own and not _varies(rows, key)]
        text_key = choose(file, "--text", text, own) if text else next(iter(shown), None)
        tested: set[tuple[str, str]] = set()
        unanswered = 0
        for row in rows:
            item, worker, where = (
                filled(file, row, name_key),
                filled(file, row, "_worker_id"),
                f"{file}, line {row.line}",
            )
            if text_key:
                found.documents.append(Document(item, row.cells[text_key], where=where))
            if _is_true(row, "_golden"):
                # A gold cell lists every answer that passes, so only a lone one is the reference.
                if len(gold := choices_in(row.cells.get(f"{question}_gold", ""))) == 1:
                    found.judgments.append(Judgment(item, "gold", gold[0], where, expert=True))
                # A worker who meets a test question again has been shown its answer.
                if (item, worker) in tested:
                    continue
                tested.add((item, worker))
            if label := "|".join(choices_in(row.cells[question])):
                found.judgments.append(Judgment(item, worker, label, where, accepted=not _is_true(row, "_tainted")))
            else:
                unanswered += 1
        if unanswered:
            log.warning("%s: rows left out because they do not answer %s: %s", file, question, unanswered)
    if each_choice:
        found.judgments = split_choices(found.judgments)
    return found


def _full_report(file: InputFile) -> list[Row]:
    rows = read_batch(file, ["_unit_id"])
    if "_worker_id" not in rows[0].cells:
        raise AltlexError(f"{file}: no column named '_worker_id'; download the full report, not the aggregated one")
    return rows


def _is_true(row: Row, key: str) -> bool:
    return row.cells.get(key, "").strip().lower() == "true"


def _varies(rows: list[Row], key: str) -> bool:
    cells = {(row.cells["_unit_id"].strip(), row.cells[key].strip()) for row in rows}
    return len(cells) > len(dict(cells))


def _question(file: InputFile, rows: list[Row], own: list[str]) -> str:
    """The report does not mark its answers, but only they have gold columns or differ between workers."""
    questions = [key for key in own if f"{key}_gold" in own] or [key for key in own if _varies(rows, key)]
    choices = [key for key in questions if not _is_typed(rows, key)] or questions
    # A job may keep the same answers in two columns.
    if len({tuple(tuple(choices_in(row.cells[key])) for row in rows) for key in choices}) != 1:
        raise AltlexError(f"{file}: say with --answer which column holds the answers: {', '.join(choices or own)}")
    chosen = min(choices, key=len)
    if others := [key for key in questions if key != chosen]:
        log.info("%s: reading %s; for another question, add --answer: %s", file, chosen, ", ".join(others))
    return chosen


def _is_typed(rows: list[Row], key: str) -> bool:
    """Free text has very many values, or the same one in two letter cases, which a choice never has."""
    values = {choice for row in rows for choice in choices_in(row.cells[key])}
    return 5 * len(values) > max(len(rows), 50) or len(set(map(str.lower, values))) < len(values)
