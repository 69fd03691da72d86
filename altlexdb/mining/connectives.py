"""Mine a corpus of pairs: store what does not depend on the seeds, so that the views can do the rest."""

import polars as pl

from altlexdb.alignment.words import align_words
from altlexdb.mining.batches import open_batch, split_pairs
from altlexdb.mining.constituents import store_constituents
from altlexdb.progress import log, progress
from altlexdb.store.connection import PATIENT_WAIT, Connection, Database, reading, writing
from altlexdb.store.references import delete_rows

_PAIR_SIZE = "source_end - source_start + target_end - target_start"
_BATCH_SIZE = 4_000_000
_WAITING = "pair_id in (select pair_id from aligned_pairs) and pair_id not in (select pair_id from mined_pairs)"


def mine(corpus: str, *, cluster: str | None = None, db: Database = None) -> pl.DataFrame:
    """Label the phrases that are aligned to seeds, and return the corpus's ranked connective_lexicon.

    Parsing and word alignment run first for the pairs that lack them.
    """
    prepare_pairs(corpus, cluster=cluster, db=db)
    with reading(db, PATIENT_WAIT) as con:
        lexicon = con.sql("from connective_lexicon where corpus = ?", params=[corpus]).pl()
    log.info(
        "%s: causal labels %s, non-causal labels %s, causal phrases that are not seeds %s",
        corpus,
        f"{lexicon['causal'].sum() // 2:,}",
        f"{lexicon['noncausal'].sum() // 2:,}",
        f"{lexicon.filter(pl.col('causal') > 0, ~pl.col('is_seed')).height:,}",
    )
    return lexicon


def prepare_pairs(corpus: str, *, cluster: str | None = None, db: Database = None) -> None:
    """Make the mining views cover every pair of the corpus."""
    align_words(corpus, cluster=cluster, db=db)
    with reading(db, PATIENT_WAIT) as con:
        batches = split_pairs(con, corpus, _WAITING, _PAIR_SIZE, _BATCH_SIZE)
    with progress("mining", sum(map(len, batches)), "pairs") as bar:
        for pair_ids in batches:
            with writing(db, PATIENT_WAIT) as con:
                _store_batch(con, pair_ids)
            bar.update(len(pair_ids))


def forget_sentences(con: Connection, sentence_table: str) -> list[str]:
    """Delete what was worked out from the trees of a table's sentences. Returns the corpora to prepare again."""
    chosen = f"sentence_id in (select sentence_id from {sentence_table})"
    con.execute(f"create temp table outdated as select distinct corpus, pair_id from pair_words where {chosen}")
    delete_rows(con, "mined_pairs", "pair_id in (select pair_id from outdated)")
    delete_rows(con, "constituents", chosen)
    return [corpus for (corpus,) in con.execute("select distinct corpus from outdated").fetchall()]


def _store_batch(con: Connection, pair_ids: pl.Series) -> None:
    open_batch(con, pair_ids, _WAITING)
    store_constituents(con)
    con.execute(
        """
        create temp table batch_tokens as from passage_tokens('batch_sentences', 'batch_syntax');
        create temp table batch_siblings as from word_siblings('batch_constituents');
        create temp table batch_links as from pair_links semi join batch_pairs using (pair_id);
        create temp table batch_words as
        from annotated_words('batch_tokens', 'batch_siblings', 'batch_links') order by pair_id, side, position;

        insert into pair_words by name from batch_words;
        insert into aligned_phrases by name from minimal_phrases('batch_words') order by pair_id, source_position;
        insert into mined_pairs select pair_id from batch_pairs order by pair_id;
        """
    )
