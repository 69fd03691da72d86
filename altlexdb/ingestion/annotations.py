"""Ingest annotations. Each function returns one row that counts what its input held.

With `expert`, the annotations are reference answers, kept apart from the crowd's. `offsets` says how
the input counts characters, where its format's usual way is wrong. Agreement and consensus need no
parse, so new documents are parsed only with `parse`, or later with `altlexdb.parse`.
"""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

import polars as pl

from altlexdb.errors import AltlexError
from altlexdb.ingestion.spelling import unify_labels
from altlexdb.ingestion.twins import rename_twins
from altlexdb.ingestion.work import store_annotations, stored_documents
from altlexdb.parsing import corpus as parsing
from altlexdb.progress import log
from altlexdb.readers.annotations.brat import Layout, read_brat, same_text
from altlexdb.readers.annotations.crowdflower import read_crowdflower
from altlexdb.readers.annotations.doccano import read_doccano
from altlexdb.readers.annotations.labelstudio import read_labelstudio
from altlexdb.readers.annotations.mturk import read_mturk
from altlexdb.readers.annotations.records import Annotations, Work
from altlexdb.readers.annotations.tables import read_judgments, read_spans
from altlexdb.readers.files import Paths
from altlexdb.store.connection import Database, existing_store, writing
from altlexdb.store.rows import scalar


def ingest_spans(
    paths: Paths,
    corpus: str,
    *,
    expert: bool = False,
    worker: str | None = None,
    offsets: str | None = None,
    replace: bool = False,
    db: Database = None,
) -> pl.DataFrame:
    """Add tables of document, worker, label, start and end to a corpus that holds the documents.

    A row without offsets means "read it, found nothing". With `replace`, each worker first loses
    their earlier spans on the documents where the tables name them.
    """
    return _ingest_tables(read_spans, paths, corpus, expert, worker, offsets, replace, existing_store(db))


def ingest_judgments(
    paths: Paths, corpus: str, *, expert: bool = False, worker: str | None = None, db: Database = None
) -> pl.DataFrame:
    """Add tables of item, worker and label. A worker's later answer to an item replaces the stored one."""
    return _ingest_tables(read_judgments, paths, corpus, expert, worker, None, False, db)


def ingest_brat(
    paths: Paths,
    corpus: str,
    *,
    expert: bool = False,
    worker: str | None = None,
    layout: Layout | None = None,
    offsets: str | None = None,
    parse: bool = False,
    language: str | None = None,
    db: Database = None,
) -> pl.DataFrame:
    """Add brat folders, zip files, tar archives or .ann files, with their texts.

    `worker` names the author of a project without annotators' folders; by default it is the project's name.
    """
    read = partial(read_brat, paths, worker, layout)
    return _ingest_project(read, corpus, expert, offsets, parse, language, db)


def ingest_mturk(
    paths: Paths,
    corpus: str,
    *,
    expert: bool = False,
    answer: str | None = None,
    text: str | None = None,
    name: str | None = None,
    each_choice: bool = False,
    offsets: str | None = None,
    parse: bool = False,
    language: str | None = None,
    db: Database = None,
) -> pl.DataFrame:
    """Add Mechanical Turk batch results. Rejected work is kept, but stays out of the analyses.

    `answer`, `text` and `name` pick the question, the column that was shown and the one that names a HIT.
    With `each_choice`, every checkbox becomes an item of its own, answered yes or no.
    """
    read = partial(read_mturk, paths, answer, text, name, each_choice)
    return _ingest_project(read, corpus, expert, offsets, parse, language, db)


def ingest_crowdflower(
    paths: Paths,
    corpus: str,
    *,
    expert: bool = False,
    answer: str | None = None,
    text: str | None = None,
    name: str | None = None,
    each_choice: bool = False,
    parse: bool = False,
    language: str | None = None,
    db: Database = None,
) -> pl.DataFrame:
    """Add a CrowdFlower full report's answers to one question as judgments. The options are `ingest_mturk`'s."""
    read = partial(read_crowdflower, paths, answer, text, name, each_choice)
    return _ingest_project(read, corpus, expert, None, parse, language, db)


def ingest_labelstudio(
    paths: Paths,
    corpus: str,
    *,
    expert: bool = False,
    answer: str | None = None,
    text: str | None = None,
    name: str | None = None,
    offsets: str | None = None,
    parse: bool = False,
    language: str | None = None,
    db: Database = None,
) -> pl.DataFrame:
    """Add Label Studio's JSON, JSON-MIN, CSV or TSV exports. Annotations marked as ground truth are the experts'."""
    read = partial(read_labelstudio, paths, answer, text, name)
    return _ingest_project(read, corpus, expert, offsets, parse, language, db)


def ingest_doccano(
    paths: Paths,
    corpus: str,
    *,
    expert: bool = False,
    worker: str | None = None,
    name: str | None = None,
    confirmed: bool = False,
    offsets: str | None = None,
    parse: bool = False,
    language: str | None = None,
    db: Database = None,
) -> pl.DataFrame:
    """Add doccano's JSONL exports, each named after its worker.

    `confirmed` says that only approved documents were exported, so one without spans was read.
    """
    read = partial(read_doccano, paths, worker, name, confirmed)
    return _ingest_project(read, corpus, expert, offsets, parse, language, db)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Records hold no cycles, and searching a million of them for some would take a third of the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_collector_paused()
def _ingest_tables(
    read: Callable[[Paths, str | None], Annotations],
    paths: Paths,
    corpus: str,
    expert: bool,
    worker: str | None,
    offsets: str | None,
    replace: bool,
    db: Database,
) -> pl.DataFrame:
    found = read(paths, worker or ("expert" if expert else None))
    with writing(db) as con:
        unify_labels(con, found, corpus)
        return store_annotations(con, found, corpus, expert=expert, replace=replace, offsets=offsets)


def _ingest_project(
    read: Callable[[], Annotations],
    corpus: str,
    expert: bool,
    offsets: str | None,
    parse: bool,
    language: str | None,
    db: Database,
) -> pl.DataFrame:
    if language:
        parsing.require_parser(language)
    with _collector_paused():
        counts, unparsed = _store_project(read(), corpus, expert, offsets, language, db)
    if parse:
        parsing.parse(corpus, db=db)
    elif unparsed and counts["assignments"].item():
        log.info("%s: not parsed yet; run `altlexdb parse` on it for head words, lengths and IOB2", corpus)
    return counts


def _store_project(
    found: Annotations, corpus: str, expert: bool, offsets: str | None, language: str | None, db: Database
) -> tuple[pl.DataFrame, int]:
    """Store a tool's whole record of its assignments in place of any earlier one, and count unparsed documents."""
    with writing(db) as con:
        rename_twins(con, found, corpus)
        found.works = _once_each(found.works)
        if all(span.quote for work in found.works for span in work.spans):
            # The quoted words will find their place in a stored copy that has other line ends.
            stored = stored_documents(con, corpus, (document.name for document in found.documents))
            for document in found.documents:
                if document.name in stored and same_text(stored[document.name][1], document.text):
                    document.text = stored[document.name][1]
        counts = store_annotations(con, found, corpus, expert=expert, replace=True, offsets=offsets, language=language)
        return counts, scalar(con, "select count(*) from documents where corpus = ? and parser is null", [corpus])


def _once_each(works: list[Work]) -> list[Work]:
    """Drop repeats of an assignment, and refuse two versions of one."""
    first: dict[tuple[str, str, str | None, bool], Work] = {}
    for work in works:
        earlier = first.setdefault((work.document, work.worker, work.label, work.expert), work)
        if earlier is not work and sorted(s[:2] for s in earlier.spans) != sorted(s[:2] for s in work.spans):
            raise AltlexError(
                f"{work.where()}: {earlier.where()} also holds the work of {work.worker!r} on {work.document!r}, "
                "with other spans; keep one, or give each worker their own name"
            )
    return list(first.values())
