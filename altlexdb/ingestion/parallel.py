"""Ingest parallel passages and labelled connectives."""

from collections.abc import Iterable, Sequence
from functools import partial

import polars as pl

from altlexdb.alignment.sentence_pairs import merge_pairs
from altlexdb.ingestion.text import ingest_documents
from altlexdb.parsing import corpus as parsing
from altlexdb.readers.files import Paths, StrPath, find_files, input_file
from altlexdb.readers.parallel import Passage, read_altlex, read_pairs
from altlexdb.store.connection import PATIENT_WAIT, Connection, Database, writing
from altlexdb.store.rows import registered, reserve_ids

_LABEL_TYPES = {
    "document_id": pl.Int64,
    "start_char": pl.Int32,
    "end_char": pl.Int32,
    "is_causal": pl.Boolean,
    "direction": pl.String,
}


def ingest_pairs(
    path: StrPath,
    corpus: str,
    *,
    tokenized: bool = False,
    parse: bool = True,
    cluster: str | None = None,
    db: Database = None,
) -> pl.DataFrame:
    """Add a file with one source and one target passage a line. Each passage becomes a document."""
    return _ingest(read_pairs(input_file(path), tokenized), corpus, parse, cluster, db, replaces=())


def ingest_altlex(
    paths: Paths, corpus: str, *, parse: bool = True, cluster: str | None = None, db: Database = None
) -> pl.DataFrame:
    """Add labelled connectives in either layout that Hidey and McKeown published."""
    passages = (passage for file in find_files(paths, (".tsv", ".txt")) for passage in read_altlex(file))
    return _ingest(passages, corpus, parse, cluster, db, replaces=("connective_labels",))


def _ingest(
    passages: Iterable[Passage],
    corpus: str,
    parse: bool,
    cluster: str | None,
    db: Database,
    replaces: Sequence[str],
) -> pl.DataFrame:
    loaded = ingest_documents(passages, corpus, parse=False, db=db, attach=partial(_attach, corpus), replaces=replaces)
    with writing(db, PATIENT_WAIT) as con:
        _number_pairs(con, corpus)
        merge_pairs(con, corpus)
    if parse:
        parsing.parse(corpus, cluster=cluster, db=db)
    return loaded


def _attach(corpus: str, con: Connection, passages: Sequence[Passage], stored: pl.DataFrame) -> None:
    ids = stored["document_id"].to_list()
    labels = [(i, *passage.label) for i, passage in zip(ids, passages, strict=True) if passage.label]
    with registered(con, labels=pl.DataFrame(labels, _LABEL_TYPES, orient="row")):
        con.execute("delete from connective_labels where document_id in (select document_id from labels)")
        con.execute("insert into connective_labels by name from labels")
    sides = [
        (ids[i], len(passage.text), ids[i + 1], len(passages[i + 1].text))
        for i, passage in enumerate(passages)
        if passage.side == "source"
    ]
    columns = dict.fromkeys(["source_document_id", "source_end", "target_document_id", "target_end"], pl.Int64)
    with registered(con, given=pl.DataFrame(sides, columns, orient="row").with_row_index("number")):
        con.execute(
            """
            insert into pairs by name
            select
                $first + number as pair_id,
                $corpus as corpus,
                row_number() over (order by number)
                    + (select coalesce(max(pair_number), 0) from pairs where corpus = $corpus) as pair_number,
                0 as source_start, 0 as target_start, 'given' as method, given.* exclude (number)
            from given
            anti join (from pairs where corpus = $corpus) using (source_document_id, target_document_id)
            order by number
            """,
            {"first": reserve_ids(con, "pair_id", len(sides)), "corpus": corpus},
        )


def _number_pairs(con: Connection, corpus: str) -> None:
    """Keep pair numbers in file order after lines have been edited, added or removed."""
    con.execute(
        """
        with placed as (
            select pair_id, origin_row, pair_number, min(pair_number) over (partition by origin) as file_start
            from pairs join documents on document_id = source_document_id
            where pairs.corpus = $1 and method = 'given'
            union all
            select pair_id, 0, pair_number, pair_number from pairs where corpus = $1 and method <> 'given'
        ),
        numbered as (select pair_id, row_number() over (order by file_start, origin_row, pair_id) as number from placed)
        update pairs set pair_number = number
        from numbered where pairs.pair_id = numbered.pair_id and pair_number <> number
        """,
        [corpus],
    )
