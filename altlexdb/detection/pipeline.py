"""`detect`: text goes in, and causal relations come out."""

import hashlib
import time
from collections import deque
from collections.abc import Iterator

import polars as pl

from altlexdb.detection.findings import Batch, encoder_findings, linear_findings, store_findings
from altlexdb.detection.worker import Task, find_links
from altlexdb.errors import AltlexError
from altlexdb.execution import run_tasks
from altlexdb.graph.edges import refresh_edges
from altlexdb.ingestion.text import ingest_text
from altlexdb.locations import SQL
from altlexdb.models.encoder import Encoder
from altlexdb.models.registry import Classifier, load_classifier
from altlexdb.models.storage import SHIPPED_MODELS, model_task
from altlexdb.parsing.corpus import parse
from altlexdb.progress import log, progress
from altlexdb.readers.files import Paths
from altlexdb.store.connection import PATIENT_WAIT, Database, reading, writing
from altlexdb.store.rows import registered, require_corpus

DEFAULT_CORPUS = "default"

_TASK_SENTENCES = 100
_PAGE_CHARACTERS = 4_000_000
_COMMIT_SECONDS = 10


def detect(
    paths: Paths | None = None,
    corpus: str | None = None,
    *,
    model: str | None = None,
    cluster: str | None = None,
    db: Database = None,
) -> pl.DataFrame:
    """Find causal relations, and return their rows of `causal_relations`.

    Paths are first added to the corpus, which is `default` unless named, and only their documents are
    read. Without paths it reads the whole corpus, or else every corpus. Finished documents are skipped.
    """
    if paths and model not in (None, *SHIPPED_MODELS):
        # A mistyped name should not cost a parse.
        with reading(db) as con:
            model_task(con, model)
    documents = _documents(paths, corpus, cluster, db)
    with writing(db, PATIENT_WAIT) as con:
        classifier = load_classifier(con, model)
        digest = _digest(classifier)
        done = con.sql(
            "select document_id from detections where model = ? and digest = ?", params=[classifier.name, digest]
        )
        waiting = documents.join(done.pl(), on="document_id", how="anti").sort("document_id")
    with progress("detecting", waiting.height) as bar:
        pages = _pages(waiting, db)
        for batch in _encoded(pages, classifier.encoder, cluster) if classifier.encoder else pages:
            with writing(db, PATIENT_WAIT) as con:
                found = encoder_findings(batch) if classifier.encoder else linear_findings(con, batch, classifier)
                store_findings(con, batch, found, classifier.name, digest)
            bar.update(batch.documents.height)
    with writing(db, PATIENT_WAIT) as con:
        for name in documents["corpus"].unique():
            refresh_edges(con, name)
    with reading(db, PATIENT_WAIT) as con, registered(con, chosen=documents):
        return con.sql(
            """
            with own as materialized (
                from relations
                where sentence_id in (select sentence_id from sentences semi join chosen using (document_id))
            )
            from stated_relations('own') order by document_id, connective_start, cause_start, effect_start
            """
        ).pl()


def _documents(paths: Paths | None, corpus: str | None, cluster: str | None, db: Database) -> pl.DataFrame:
    """The English documents that were asked for, ingested and parsed."""
    if paths:
        corpus = DEFAULT_CORPUS if corpus is None else corpus
        given = ingest_text(paths, corpus, parse=False, db=db)
    with reading(db, PATIENT_WAIT) as con:
        if corpus is not None:
            require_corpus(con, corpus)
        documents = con.sql(
            "select document_id, corpus, strlen(text) + 1 as size, language, parser from documents "
            "where corpus = coalesce(?, corpus)",
            params=[corpus],
        ).pl()
    if paths:
        documents = documents.join(given, on="document_id", how="semi")
    english = documents.filter(language="en")
    if english.is_empty():
        raise AltlexError("there is no English text to read; name a file or a folder, or - for standard input")
    if skipped := documents.height - english.height:
        log.warning("skipped %s documents that are not in English", f"{skipped:,}")
    for name in english.filter(pl.col("parser").is_null())["corpus"].unique().sort():
        parse(name, cluster=cluster, db=db)
    return english.select("document_id", "corpus", "size")


def _digest(classifier: Classifier) -> str:
    """Changes with the model and with the rules that complete its arguments."""
    rules = [path.read_bytes() for path in sorted(SQL.glob("*/*_arguments.sql"))]
    return hashlib.sha256(b"".join([classifier.digest.encode(), *rules])).hexdigest()[:16]


def _pages(waiting: pl.DataFrame, db: Database) -> Iterator[Batch]:
    """Groups of whole documents, each read from the store only when it is needed."""
    for page in waiting.with_columns(page=pl.col("size").cum_sum() // _PAGE_CHARACTERS).partition_by("page"):
        with reading(db, PATIENT_WAIT) as con, registered(con, page=page):
            sentences = con.sql(
                "select document_id, sentence_id, text from sentences semi join page using (document_id) "
                "order by document_id, position"
            ).pl()
        yield Batch(page.select("document_id"), sentences, [])


def _encoded(pages: Iterator[Batch], encoder: Encoder, cluster: str | None) -> Iterator[Batch]:
    """The same documents with what the encoder found in them, in groups that are ready to commit."""
    # Every worker has the shipped model installed; any other travels with each task, so those are larger.
    files = None if encoder is Encoder.shipped() else encoder.files
    unfinished: deque[Batch] = deque()

    def tasks() -> Iterator[Task]:
        for page in pages:
            unfinished.append(page)
            for part in page.sentences.iter_slices(_TASK_SENTENCES * (4 if files else 1)):
                yield Task(part["text"].to_list(), encoder.digest, files)

    committed_at = time.monotonic()
    for links in run_tasks(find_links, tasks(), cluster):
        while len(unfinished[0].links) == unfinished[0].sentences.height:
            yield unfinished.popleft()
        if time.monotonic() - committed_at > _COMMIT_SECONDS:
            finished, unfinished[0] = unfinished[0].split()
            if finished.documents.height:
                yield finished
            committed_at = time.monotonic()
        unfinished[0].links.extend(links)
    yield from unfinished
