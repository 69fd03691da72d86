"""Keep a corpus's pairs equal to the distinct paraphrases that were found for it."""

from altlexdb.store.connection import Connection
from altlexdb.store.references import delete_rows
from altlexdb.store.rows import reserve_ids, scalar

_PLACE = "source_document_id, source_start, source_end, target_document_id, target_start, target_end"


def merge_pairs(con: Connection, corpus: str) -> None:
    """Add and remove aligned pairs. One that stays keeps its id, and so its word links.

    Ingested pairs are numbered first, and aligned ones after them in the order of their titles.
    """
    if not scalar(con, "select true from article_alignments where corpus = ? limit 1", [corpus]):
        return
    con.execute(
        f"""
        create or replace temp table merged as
        with wanted as (from found_passages($1) where not is_duplicate),
        stored as (select pair_id, {_PLACE} from pairs where corpus = $1 and method <> 'given')
        from wanted full join stored using ({_PLACE})
        """,
        [corpus],
    )
    delete_rows(con, "pairs", "pair_id in (select pair_id from merged where place is null)")
    first = reserve_ids(con, "pair_id", scalar(con, "select count(*) from merged where pair_id is null"))
    con.execute(
        """
        update pairs set score = merged.score, method = merged.method, title = merged.title, pair_number = place
        from merged where pairs.pair_id = merged.pair_id
        """
    )
    con.execute(
        f"""
        insert into pairs by name
        select $1 - 1 + row_number() over (order by place) as pair_id, $2 as corpus, place as pair_number,
            title, score, method, {_PLACE}
        from merged where pair_id is null order by place
        """,
        [first, corpus],
    )
    con.execute(
        """
        with numbered as (
            select pair_id, row_number() over (order by method <> 'given', pair_number) as number
            from pairs where corpus = ?
        )
        update pairs set pair_number = number
        from numbered where pairs.pair_id = numbered.pair_id and pair_number <> number
        """,
        [corpus],
    )
