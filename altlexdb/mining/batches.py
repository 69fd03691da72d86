"""Split the pairs that a stage has yet to do into batches, which bound its memory and its lock."""

import polars as pl

from altlexdb.alignment.articles import MAX_PASSAGE_CHARACTERS
from altlexdb.errors import AltlexError
from altlexdb.store.connection import Connection
from altlexdb.store.rows import registered, require_corpus, scalar


def require_pairs(con: Connection, corpus: str) -> None:
    """Refuse a corpus that has no pairs, or has a passage past the limit."""
    require_corpus(con, corpus)
    if not scalar(con, "select count(*) from pairs where corpus = ?", [corpus]):
        raise AltlexError(
            f"the corpus {corpus!r} has no pairs of passages; add some with `ingest pairs` or `align sentences`"
        )
    too_long = scalar(
        con,
        "select min(pair_number) from pairs "
        "where corpus = ? and greatest(source_end - source_start, target_end - target_start) > ?",
        [corpus, MAX_PASSAGE_CHARACTERS],
    )
    if too_long:
        raise AltlexError(
            f"pair {too_long} of {corpus!r} has a passage of more than {MAX_PASSAGE_CHARACTERS:,} characters. "
            "Split it, or ingest both sides as documents and let `align sentences` pair their sentences"
        )


def split_pairs(con: Connection, corpus: str, condition: str, size: str, limit: int) -> list[pl.Series]:
    """The ids of the pairs that meet a SQL condition, in batches whose SQL `size` sums to about `limit`."""
    waiting = con.sql(
        f"select pair_id, (sum({size}) over (order by pair_id) // ?)::bigint as batch "
        f"from pairs where corpus = ? and {condition} order by pair_id",
        params=[limit, corpus],
    ).pl()
    return [batch["pair_id"] for batch in waiting.partition_by("batch")]


def open_batch(con: Connection, pair_ids: pl.Series, condition: str = "true") -> None:
    """Fill the temporary tables batch_pairs, batch_sentences and batch_syntax.

    Pairs that another process has deleted meanwhile, or that no longer meet the condition, are left out.
    """
    with registered(con, chosen=pair_ids.to_frame("pair_id")):
        con.execute(
            f"create or replace temp table batch_pairs as from pairs semi join chosen using (pair_id) where {condition}"
        )
    con.execute("create or replace temp table batch_sentences as from passage_sentences('batch_pairs')")
    read_syntax(con, "batch_sentences")


def read_syntax(con: Connection, sentence_table: str) -> None:
    """Fill batch_syntax with the tokens of a table's sentences."""
    # Given as constants, the bounds reach the scans inside the view.
    first, last = con.execute(f"select min(sentence_id), max(sentence_id) from {sentence_table}").fetchall()[0]
    con.execute(
        f"""
        create or replace temp table batch_syntax as
        select * exclude (entity, morph, chunk) from syntax semi join {sentence_table} using (sentence_id)
        where sentence_id between {first or 0} and {last or 0}
        """
    )
