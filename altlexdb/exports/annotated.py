"""Gather the spans that an export names into one record for each worker's reading of a document."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import duckdb

from altlexdb.errors import AltlexError
from altlexdb.progress import log
from altlexdb.store.connection import Connection
from altlexdb.store.rows import scalar

_FRAGMENTS = "struct(start_char integer, end_char integer)[]"

# Readings without spans join only when the rows are all of their source's spans, since a filter may have hidden them.
_READINGS = """
create temp table exported_readings as
with counted as (
    select corpus, source, any_value(worker) as worker, count(start_char) as spans
    from exported_spans join documents using (document_id) group by all
),
whole as (
    from counted
    semi join (
        select corpus, source, count(*) as spans from graded_spans
        where accepted and corpus in (select corpus from counted) group by all
    ) using (corpus, source, spans)
),
done as (
    select corpus, document_id, source, worker, label from assignments join documents using (document_id)
    where accepted and corpus in (select corpus from counted)
),
readings as (
    select document_id, source, worker, if(done.label is null, null, spans.label) as label
    from exported_spans as spans left join done using (document_id, source, worker)
    union
    select document_id, source, worker, label from done semi join whole using (corpus, source)
    union
    select document_id, whole.source, whole.worker, null from done join whole using (corpus)
    where done.source = 'crowd' and whole.source = 'consensus'
)
from readings
"""

_RECORDS = """
with authors as (
    select document_id, source, worker, if(count(label) = count(*), list(label order by label), null) as labels
    from exported_readings group by all
),
marked as (
    select document_id, source, worker, list({
        label: label, local_id: local_id,
        pieces: coalesce(list_transform(fragments, lambda f: [f.start_char, f.end_char]), [[start_char, end_char]])
    } order by start_char, end_char, label, local_id) as spans
    from exported_spans where start_char is not null group by all
),
linked as (
    select document_id, source, worker, list({
        local_id: local_id, kind: kind, type: type, target: target, arguments: arguments, value: value, text: text
    } order by kind, length(local_id), local_id, arguments) as links
    from span_links semi join authors using (document_id, source, worker) group by all
)
select corpus, name, title, text, list({
    source: source, worker: worker, labels: labels, spans: coalesce(spans, []), links: coalesce(links, [])
} order by source, worker)
from authors
join documents using (document_id)
left join marked using (document_id, source, worker)
left join linked using (document_id, source, worker)
group by all
order by corpus, name
"""


class Reading(NamedTuple):
    """`labels` are those that the worker was asked for; None means all."""

    corpus: str
    document: str
    title: str | None
    text: str
    source: str
    worker: str
    labels: list[str] | None
    spans: list[dict[str, Any]]
    links: list[dict[str, Any]]


def choose_spans(con: Connection, rows: duckdb.DuckDBPyRelation) -> None:
    """Fill the temporary tables `exported_spans` and `exported_readings` from rows of spans, or of documents."""
    columns = set(rows.columns)
    rows.query("chosen", "create temp table chosen_rows as from chosen")
    if "document_id" in columns:
        chosen = "chosen_rows"
    elif {"corpus", "document"} <= columns:
        chosen = (
            "chosen_rows join (select corpus, name as document, document_id from documents) using (corpus, document)"
        )
    else:
        raise AltlexError("this format needs a corpus's name, or rows with corpus and document, or document_id")
    if not {"label", "start_char", "end_char"} <= columns:
        if columns & {"label", "start_char", "end_char"}:
            raise AltlexError("rows of spans need the columns label, start_char and end_char")
        chosen = f"span_annotations semi join (select document_id from {chosen}) using (document_id)"
        columns = {"source", "worker", "fragments", "local_id", "accepted"}

    def given(*names: str, otherwise: str = "null") -> str:
        return next((name for name in names if name in columns), otherwise)

    accepted = f"{given('accepted')} is not false"
    source = given("source", otherwise="'crowd'" if "worker" in columns else "'consensus'")
    con.execute(
        f"""
        create temp table exported_spans as
        select distinct
            document_id, {source}::varchar as source, {given("worker", "method", otherwise=source)}::varchar as worker,
            label::varchar as label, start_char::integer as start_char, end_char::integer as end_char,
            {given("fragments")}::{_FRAGMENTS} as fragments, {given("local_id")}::varchar as local_id
        from {chosen} where {accepted}
        """
    )
    if "accepted" in columns and (failed := scalar(con, f"select count(*) from {chosen} where not accepted")):
        log.warning("spans left out because their work was not accepted: %s", failed)
    if scalar(
        con,
        "select true from exported_spans join (select document_id, length(text) as size from documents) "
        "using (document_id) where source is null or worker is null or start_char is not null "
        "and (label is not null and 0 <= start_char and start_char < end_char and end_char <= size) is not true",
    ):
        raise AltlexError("some rows lack a worker or a label, or have offsets outside their document's text")
    con.execute(_READINGS)
    if not scalar(con, "select count(*) from exported_readings"):
        raise AltlexError("there are no spans to export")


def readings(con: Connection) -> Iterator[Reading]:
    result = con.execute(_RECORDS)
    while batch := result.fetchmany(200):
        for *document, authors in batch:
            for author in authors:
                yield Reading(*document, **author | {"links": anchored(author["spans"], author["links"])})  # type: ignore[misc]


def anchored(spans: list[dict[str, Any]], links: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The links that refer to nothing that the export leaves out."""
    while links:
        known = {None, *(row["local_id"] for row in (*spans, *links))}
        kept = [
            link
            for link in links
            if all(argument["target"] in known for argument in link["arguments"] or ())
            and (link["target"] in known or link["target"].startswith(("sent:", "DOCUMENT")))
        ]
        if len(kept) == len(links):
            break
        links = kept
    return links


def write(con: Connection, rows: duckdb.DuckDBPyRelation, path: Path) -> None:
    """JSONL with a document's text and one worker's spans on each line."""
    choose_spans(con, rows)
    with path.open("w", encoding="utf-8", newline="") as file:
        for reading in readings(con):
            spans = [
                {
                    "start": span["pieces"][0][0],
                    "end": span["pieces"][-1][1],
                    "label": span["label"],
                    "text": " ".join(reading.text[start:end] for start, end in span["pieces"]),
                    "fragments": span["pieces"],
                    "local_id": span["local_id"],
                }
                for span in reading.spans
            ]
            file.write(json.dumps(reading._asdict() | {"spans": spans}, ensure_ascii=False) + "\n")
