"""Find paraphrases between two corpora's articles (Hidey and McKeown, section 4)."""

import json
import time
from functools import partial

import polars as pl

from altlexdb.alignment.articles import PassagePair
from altlexdb.alignment.sentence_embeddings import download_model
from altlexdb.alignment.sentence_methods import Settings, align_task, choose_settings
from altlexdb.alignment.sentence_pairs import merge_pairs
from altlexdb.alignment.twins import find_twins, parse_twins, twin_batches
from altlexdb.execution import run_tasks
from altlexdb.progress import log, progress
from altlexdb.store.connection import PATIENT_WAIT, Connection, Database, writing
from altlexdb.store.rows import add_corpus, registered

_COMMIT_SECONDS = 5
_KEY = ["source_document_id", "target_document_id"]
_PASSAGE = pl.Struct(dict.fromkeys(PassagePair._fields, pl.Int32) | {"score": pl.Float64})

Found = list[tuple[int, int, list[PassagePair]]]


def align_sentences(
    source: str,
    target: str,
    corpus: str,
    *,
    method: str = "embedding",
    threshold: float | None = None,
    penalty: float | None = None,
    doc2vec_threshold: float | None = None,
    cluster: str | None = None,
    db: Database = None,
) -> pl.DataFrame:
    """Pair the articles of `source` and `target` by title, and add their paraphrases to `corpus`.

    Returns the corpus's `aligned_passages`. Articles that were aligned with the same settings are skipped.
    """
    settings = choose_settings(method, threshold=threshold, penalty=penalty, doc2vec_threshold=doc2vec_threshold)
    twins = find_twins(source, target, db)
    with writing(db) as con:
        add_corpus(con, corpus)
        query = (
            "select source_document_id, target_document_id from article_alignments where corpus = ? and settings = ?"
        )
        waiting = twins.join(con.sql(query, params=[corpus, _json(settings)]).pl(), on=_KEY, how="anti")
    if waiting.height and method == "embedding" and not cluster:
        download_model()
    waiting = parse_twins(waiting, source, target, cluster, db)

    found: Found = []
    committed_at = time.monotonic()
    with progress("aligning", waiting.height, "articles") as bar:
        for batch in run_tasks(partial(align_task, settings=settings), twin_batches(waiting, db), cluster):
            found += batch
            bar.update(len(batch))
            if time.monotonic() - committed_at > _COMMIT_SECONDS:
                with writing(db, PATIENT_WAIT) as con:
                    _store(con, corpus, settings, found)
                found, committed_at = [], time.monotonic()
    with writing(db, PATIENT_WAIT) as con:
        _store(con, corpus, settings, found)
        merge_pairs(con, corpus)
        passages = con.sql("from aligned_passages where corpus = ? order by pair_number", params=[corpus]).pl()
    log.info("%s: shared titles %s, pairs %s", corpus, f"{twins.height:,}", f"{passages.height:,}")
    return passages


def _json(settings: Settings) -> str:
    return json.dumps({name: value for name, value in settings._asdict().items() if value is not None})


def _store(con: Connection, corpus: str, settings: Settings, found: Found) -> None:
    rows = [(source, target, [pair._asdict() for pair in pairs]) for source, target, pairs in found]
    schema = pl.Schema([*((column, pl.Int64) for column in _KEY), ("passages", pl.List(_PASSAGE))])
    with registered(con, found=pl.DataFrame(rows, schema, orient="row")):
        con.execute(
            """
            delete from article_alignments as old using found
            where corpus = ? and old.source_document_id = found.source_document_id
                and old.target_document_id = found.target_document_id
            """,
            [corpus],
        )
        # Another writer may have replaced an article while it was being aligned.
        con.execute(
            """
            insert into article_alignments by name
            select ? as corpus, ? as method, ? as settings, * from found
            where source_document_id in (select document_id from documents)
                and target_document_id in (select document_id from documents)
            """,
            [corpus, settings.method, _json(settings)],
        )
