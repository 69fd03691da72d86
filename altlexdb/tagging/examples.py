"""The spans that a tagger learns from or is scored against."""

import re

import polars as pl

from altlexdb.errors import AltlexError
from altlexdb.store.connection import Connection
from altlexdb.store.rows import scalar
from altlexdb.tagging.split import text_digest
from altlexdb.tagging.units import Passage, Span

_EXPERT = "from span_work where corpus = $corpus and source = 'expert'"

# A document that fewer than n workers read can have no n-match, so it is no example of an absent label.
_CROWD = """
select *, 'consensus' as source, 'reference' as worker
from (
    select corpus, document_id, label, start_char, end_char, fragments from {spans} where corpus = $corpus
    union all by name
    select corpus, document_id, label
    from label_assignments
    where corpus = $corpus and source = 'crowd'
    group by all
    having count(*) >= {readers}
)
"""

_DOCUMENTS = """
with pieces as (
    select document_id, label, unnest(coalesce(fragments, [{'start_char': start_char, 'end_char': end_char}])) as piece
    from chosen_spans
),
marked as (
    select
        document_id,
        list(distinct label) as labels,
        list(distinct {'label': label, 'start': piece.start_char, 'end': piece.end_char})
            filter (piece.start_char is not null) as spans
    from pieces
    group by all
)
select document_id, text, title, labels, list_sort(coalesce(spans, [])) as spans
from documents join marked using (document_id)
order by name
"""


def documents_read_by(con: Connection, corpus: str, source: str) -> list[int]:
    query = """
        select list(distinct document_id) from assignments join documents using (document_id)
        where corpus = ? and source = ? and accepted
    """
    return scalar(con, query, [corpus, source]) or []


def choose_spans(con: Connection, corpus: str, source: str) -> pl.DataFrame:
    """Fill the temporary table `chosen_spans`, which has span_work's columns, and return its documents.

    Of several documents with the same text, the first by name is returned.
    """
    if source == "expert":
        query, advice = _EXPERT, "ingest some with --expert"
    elif source == "consensus":
        query, advice = _CROWD.format(spans="consensus_spans", readers=1), f"run `crowd aggregate {corpus}` first"
    elif match := re.fullmatch(r"([1-9]\d{0,3})-match", source):
        query = _CROWD.format(spans=f"n_match({match[1]})", readers=match[1])
        advice = "ingest the crowd's spans, or choose --spans 1-match, consensus or expert"
    else:
        raise AltlexError(f"{source!r} is no source of spans; choose 2-match (or another number), consensus or expert")
    con.execute(f"create or replace temp table chosen_spans as {query}", {"corpus": corpus})
    if not scalar(con, "select count(start_char) from chosen_spans"):
        raise AltlexError(f"corpus {corpus!r} has no {source} spans; {advice}")
    documents = con.sql(_DOCUMENTS).pl()
    digests = pl.Series("digest", [text_digest(text) for text in documents["text"]])
    return documents.with_columns(digests).unique("digest", keep="first", maintain_order=True)


def passages(documents: pl.DataFrame) -> list[Passage]:
    return [
        Passage(text, title, [Span(**span) for span in spans], labels)
        for text, title, spans, labels in documents.select("text", "title", "spans", "labels").iter_rows()
    ]
