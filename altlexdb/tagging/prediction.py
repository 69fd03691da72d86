"""Store a tagger's predictions as spans whose source is `model` and whose worker is the model's name."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

import polars as pl

from altlexdb.crowd.annotations import store_spans
from altlexdb.errors import AltlexError, require_extra
from altlexdb.execution import batched
from altlexdb.models.storage import model_files
from altlexdb.progress import progress
from altlexdb.store.connection import PATIENT_WAIT, Connection, Database, reading, writing
from altlexdb.store.rows import require_corpus, scalar
from altlexdb.tagging.units import Passage

# The digests of the texts on the training side of a tagger's split.
SEEN_FILE = "seen.json"
_BATCH_CHARACTERS = 400_000

_WAITING = """
select document_id, length(text)
from documents
anti join (from assignments where source = 'model' and worker = $model and not $again) using (document_id)
where corpus = $corpus and ($chosen::bigint[] is null or document_id in (select unnest($chosen::bigint[])))
order by document_id
"""


class Tagger(NamedTuple):
    name: str
    digest: str
    settings: dict[str, Any]


def tag(corpus: str, model: str | None = None, *, again: bool = False, db: Database = None) -> pl.DataFrame:
    """Mark spans in the documents that the tagger has not done yet, and return all its spans in the corpus.

    `model` may be left out when the store has one tagger. `again` redoes every document.
    """
    with reading(db) as con:
        require_corpus(con, corpus)
        tagger = find_tagger(con, model)
    tag_documents(tagger, corpus, None, again, db)
    with reading(db, PATIENT_WAIT) as con:
        return con.sql(
            """
            select corpus, document, label, start_char, end_char, text, confidence
            from span_annotations
            where corpus = ? and source = 'model' and worker = ?
            order by document, start_char, label
            """,
            params=[corpus, tagger.name],
        ).pl()


def find_tagger(con: Connection, name: str | None) -> Tagger:
    rows = con.execute("select model, digest, settings from models where task = 'tagger' order by model").fetchall()
    taggers = {model: Tagger(model, digest, json.loads(settings)) for model, digest, settings in rows}
    if not taggers:
        raise AltlexError("the store has no tagger yet; make one with `train tagger`")
    if name is None and len(taggers) == 1:
        name = rows[0][0]
    if name is None or name not in taggers:
        problem = "name a tagger with --model" if name is None else f"there is no tagger named {name!r}"
        raise AltlexError(f"{problem}; the store has: {', '.join(taggers)}")
    return taggers[name]


def tag_documents(tagger: Tagger, corpus: str, chosen: Sequence[int] | None, again: bool, db: Database) -> None:
    """Each batch is committed by itself, and the store is closed while the network works."""
    with reading(db, PATIENT_WAIT) as con:
        parameters = {"model": tagger.name, "corpus": corpus, "chosen": chosen, "again": again}
        waiting = con.execute(_WAITING, parameters).fetchall()
        if not waiting:
            return
        require_extra("train", "torch", "safetensors", *["transformers"] * (tagger.settings["network"] == "encoder"))
        files = model_files(con, tagger.name)
    from altlexdb.tagging.files import from_files

    network = from_files(files)
    del files
    with progress("tagging", len(waiting)) as bar:
        for batch in batched(waiting, lambda row: row[1], _BATCH_CHARACTERS):
            with reading(db, PATIENT_WAIT) as con:
                documents = con.execute(
                    "select document_id, text, title from documents where document_id in (select unnest(?))",
                    [[document_id for document_id, _ in batch]],
                ).fetchall()
            found = network.tag([Passage(text, title) for _, text, title in documents])
            rows = [(document[0], *span) for document, spans in zip(documents, found, strict=True) for span in spans]
            with writing(db, PATIENT_WAIT) as con:
                _store(con, tagger, [document[0] for document in documents], rows)
            bar.update(len(batch))


def _store(con: Connection, tagger: Tagger, document_ids: list[int], rows: list[tuple[Any, ...]]) -> None:
    if scalar(con, "select digest from models where model = ?", [tagger.name]) != tagger.digest:
        raise AltlexError(f"{tagger.name!r} was trained again while it was tagging; run the command again")
    # A document that was replaced meanwhile has a new id.
    assignments = con.sql(
        "select document_id, ? as worker, unnest(?) as label from documents where document_id in (select unnest(?))",
        params=[tagger.name, tagger.settings["labels"], document_ids],
    ).pl()
    columns = {"document_id": int, "label": str, "start_char": int, "end_char": int, "confidence": float}
    spans = pl.DataFrame(rows, columns, orient="row").join(assignments, on=["document_id", "label"])
    store_spans(con, spans, source="model", assignments=assignments, replace=True)
