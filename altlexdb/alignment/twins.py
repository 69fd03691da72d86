"""Pair two corpora's articles by title, and load their parses a page at a time."""

from collections.abc import Iterator

import polars as pl

from altlexdb.alignment.articles import Sentence, Twins
from altlexdb.errors import AltlexError
from altlexdb.execution import batched
from altlexdb.parsing.corpus import parse
from altlexdb.store.connection import PATIENT_WAIT, Database, reading
from altlexdb.store.rows import registered, require_corpus

# Every sentence is compared with every other, so memory grows with the product of the two counts.
MAX_SENTENCE_PAIRS = 25_000_000
_PAGE_SENTENCES = 20_000
_TASK_SENTENCES = 600

_SIZES = """
with counted as (
    select document_id, count(*) as size
    from sentences
    where document_id in (select source_document_id from twins union select target_document_id from twins)
    group by all
)
select twins.*, coalesce(source.size, 0) as source_size, coalesce(target.size, 0) as target_size
from twins
left join counted as source on source.document_id = source_document_id
left join counted as target on target.document_id = target_document_id
order by source_document_id, target_document_id
"""

_SENTENCES = """
select
    document_id,
    sentences.start_char,
    sentences.end_char,
    sentences.text,
    list(lower(coalesce(lemma, tokens.text)) order by tokens.position),
    list(coalesce(pos, '') order by tokens.position),
    list(coalesce(head, tokens.position) order by tokens.position),
    list(coalesce(dep, '') order by tokens.position)
from sentences
join tokens using (sentence_id)
where document_id in (from page)
group by all
order by document_id, sentences.start_char
"""


def find_twins(source: str, target: str, db: Database) -> pl.DataFrame:
    """The `title`, `source_document_id` and `target_document_id` of the articles that share a title."""
    if source == target:
        raise AltlexError(f"both corpora are {source!r}; name two different ones")
    with reading(db) as con:
        require_corpus(con, source)
        require_corpus(con, target)
        twins = con.sql("from twin_articles(?, ?)", params=[source, target]).pl()
        if twins.is_empty():
            query = "select min(coalesce(title, name), 3) from documents where corpus = ?"
            examples = [con.execute(query, [corpus]).fetchall()[0][0] or [] for corpus in (source, target)]
            raise AltlexError(
                f"{source!r} and {target!r} have no title in common, and articles are paired by title. "
                f"The first has titles such as {examples[0]}, and the second such as {examples[1]}"
            )
    return twins


def parse_twins(twins: pl.DataFrame, source: str, target: str, cluster: str | None, db: Database) -> pl.DataFrame:
    """Parse those of the articles that are not parsed, and add their `source_size` and `target_size` in sentences."""
    for corpus, column in ((source, "source_document_id"), (target, "target_document_id")):
        parse(corpus, document_ids=twins[column].to_list(), cluster=cluster, db=db)
    with reading(db, PATIENT_WAIT) as con, registered(con, twins=twins):
        sized = con.sql(_SIZES).pl()
    for pair in sized.filter(pl.col("source_size") * pl.col("target_size") > MAX_SENTENCE_PAIRS).iter_rows(named=True):
        raise AltlexError(
            f"{pair['title']!r} has {pair['source_size']:,} and {pair['target_size']:,} sentences, and their "
            f"product may be at most {MAX_SENTENCE_PAIRS:,}; ingest it in chapters"
        )
    return sized


def twin_batches(twins: pl.DataFrame, db: Database) -> Iterator[list[Twins]]:
    """Tasks that carry all that a worker needs. The store is closed between pages."""
    page_number = (pl.col("source_size") + pl.col("target_size")).cum_sum() // _PAGE_SENTENCES
    for page in twins.with_columns(page=page_number).partition_by("page"):
        ids = pl.concat([page["source_document_id"], page["target_document_id"]]).unique()
        articles: dict[int, list[Sentence]] = {document_id: [] for document_id in ids}
        with reading(db, PATIENT_WAIT) as con, registered(con, page=ids.to_frame()):
            for document_id, *sentence in con.execute(_SENTENCES).fetchall():
                articles[document_id].append(Sentence(*sentence))
        rows = page.select("source_document_id", "target_document_id", "title").iter_rows()
        loaded = (Twins(source, target, title, articles[source], articles[target]) for source, target, title in rows)
        yield from batched(loaded, lambda pair: len(pair.source) + len(pair.target), _TASK_SENTENCES)
