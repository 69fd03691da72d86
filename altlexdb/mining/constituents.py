"""Fill the constituents table: from a sentence's tree if it has one, and else from its dependencies."""

import polars as pl

from altlexdb.mining.batches import read_syntax
from altlexdb.progress import progress
from altlexdb.store.connection import PATIENT_WAIT, Connection, Database, reading, writing
from altlexdb.store.rows import registered, require_corpus

_BATCH_SENTENCES = 30_000


def derive_constituents(corpus: str, *, db: Database = None) -> pl.DataFrame:
    """Give constituents to each parsed English sentence that lacks them. Returns how many sentences that was.

    `mine` does this for the sentences of its pairs.
    """
    with reading(db, PATIENT_WAIT) as con:
        require_corpus(con, corpus)
        waiting = con.sql(
            """
            select sentence_id from sentences join documents using (document_id)
            anti join (from constituents where parent is null) using (sentence_id)
            where corpus = ? and language = 'en'
            order by sentence_id
            """,
            params=[corpus],
        ).pl()
    with progress("constituents", waiting.height, "sentences") as bar:
        for batch in waiting.iter_slices(_BATCH_SENTENCES):
            with writing(db, PATIENT_WAIT) as con, registered(con, chosen=batch):
                read_syntax(con, "chosen")
                store_constituents(con)
            bar.update(batch.height)
    return pl.DataFrame({"corpus": corpus, "sentences": waiting.height})


def store_constituents(con: Connection) -> None:
    """Add the missing constituents of the sentences in batch_syntax, and gather all theirs in batch_constituents."""
    con.execute(
        """
        create or replace temp table batch_ids as select distinct sentence_id from batch_syntax;
        create or replace temp table batch_constituents as from constituents semi join batch_ids using (sentence_id);
        delete from batch_ids where sentence_id in (select sentence_id from batch_constituents);

        create or replace temp table batch_trees as from trees semi join batch_ids using (sentence_id);
        create or replace temp table new_constituents as
        with treeless as (
            select sentence_id, position, pos, tag, head, dep from batch_syntax
            semi join batch_ids using (sentence_id)
            anti join batch_trees using (sentence_id)
        )
        from tree_constituents('batch_trees')
        union all by name
        from derived_constituents('treeless');

        insert into constituents by name from new_constituents order by sentence_id, node;
        insert into batch_constituents by name from new_constituents;
        """
    )
