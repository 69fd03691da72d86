"""Fill word_links for a corpus of pairs."""

from collections.abc import Iterator

import polars as pl

from altlexdb.alignment.word_model import aligner_digest, link_words
from altlexdb.execution import run_tasks
from altlexdb.mining.batches import open_batch, require_pairs, split_pairs
from altlexdb.parsing.corpus import parse
from altlexdb.progress import progress
from altlexdb.store.connection import PATIENT_WAIT, Connection, Database, reading, writing
from altlexdb.store.references import delete_rows
from altlexdb.store.rows import registered

# The work on a pair grows with the product of its passages' lengths.
_PAIR_SIZE = "(source_end - source_start + 50)::bigint * (target_end - target_start + 50)"
_BATCH_SIZE = 200_000_000


def align_words(corpus: str, *, cluster: str | None = None, db: Database = None) -> pl.DataFrame:
    """Link the words of each pair that has no links yet, parsing it first if need be.

    Returns the corpus's numbers of pairs and links, and how many pairs this call aligned.
    """
    with reading(db) as con:
        require_pairs(con, corpus)
        unparsed = con.execute(
            """
            select corpus, list(document_id) from documents
            where parser is null and document_id in (
                select unnest([source_document_id, target_document_id]) from pairs where corpus = ?
            )
            group by corpus
            """,
            [corpus],
        ).fetchall()
        done = f"select pair_id from aligned_pairs where aligner = '{aligner_digest()}'"
        batches = split_pairs(con, corpus, f"pair_id not in ({done})", _PAIR_SIZE, _BATCH_SIZE)
    for holder, document_ids in unparsed:
        parse(holder, document_ids=document_ids, cluster=cluster, db=db)
    aligned = sum(map(len, batches))
    with progress("linking words", aligned, "pairs") as bar:
        results = run_tasks(link_words, _read_batches(batches, db), cluster)
        for links, pair_ids in zip(results, batches, strict=True):
            with writing(db, PATIENT_WAIT) as con:
                _store_links(con, pair_ids, links)
            bar.update(len(pair_ids))
    with reading(db, PATIENT_WAIT) as con:
        return con.sql(
            "select corpus, pairs, ?::bigint as newly_aligned, links from mining_status where corpus = ?",
            params=[aligned, corpus],
        ).pl()


def read_tokens(con: Connection, pair_ids: pl.Series) -> pl.DataFrame:
    """The pairs' tokens, as the aligner takes them."""
    open_batch(con, pair_ids)
    return con.sql(
        "select pair_id, side, position, word, lemma, pos, tag, dep, head "
        "from passage_tokens('batch_sentences', 'batch_syntax')"
    ).pl()


def _read_batches(batches: list[pl.Series], db: Database) -> Iterator[pl.DataFrame]:
    for pair_ids in batches:
        with reading(db, PATIENT_WAIT) as con:
            tokens = read_tokens(con, pair_ids)
        yield tokens


def _store_links(con: Connection, pair_ids: pl.Series, links: pl.DataFrame) -> None:
    with registered(con, chosen=pair_ids.to_frame("pair_id"), found=links):
        delete_rows(con, "aligned_pairs", "pair_id in (from chosen)")
        # Another process may have deleted a pair since it was read.
        con.execute("create or replace temp table kept as select pair_id from pairs semi join chosen using (pair_id)")
        con.execute("insert into aligned_pairs select pair_id, ? from kept order by pair_id", [aligner_digest()])
        con.execute("insert into pair_links by name from found semi join kept using (pair_id) order by pair_id")
