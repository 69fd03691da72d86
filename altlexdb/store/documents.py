"""Add documents to a corpus, so that the same input adds nothing twice and a changed one replaces the old."""

import zlib
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import groupby

import polars as pl

from altlexdb.errors import AltlexError
from altlexdb.execution import batched
from altlexdb.progress import log, progress
from altlexdb.records import MAX_DOCUMENT_CHARACTERS, Document
from altlexdb.store.connection import BRIEF_WAIT, PATIENT_WAIT, Connection, Database, writing
from altlexdb.store.parses import ParsedText, frame_parses, store_parses
from altlexdb.store.references import delete_derived_rows, delete_rows, human_rows
from altlexdb.store.rows import add_corpus, registered, reserve_ids, scalar

_BATCH_WEIGHT = 16_000_000

_TYPES = {
    "name": pl.String,
    "title": pl.String,
    "text": pl.String,
    "language": pl.String,
    "tokenized": pl.Boolean,
    "origin": pl.String,
    "origin_row": pl.Int64,
}
_RESULT = {"document_id": pl.Int64, "name": pl.String, "status": pl.String}

_NAMESAKES = """
create or replace temp table namesakes as
select document_id from documents
where corpus = $corpus and name in (select unnest([name, name || '~' || origin[:6]]) from incoming)
"""

_COMPARE = """
create or replace temp table compared as
-- Matching names first spares reading the text of the rest of the corpus.
with stored as (from documents where document_id in (from namesakes)),
-- Two files with the same name are two documents: the later one's name gets a suffix.
named as (
    select incoming.* replace (
        case
            when suffixed.name is not null or (plain.origin <> incoming.origin and plain.text <> incoming.text)
            then incoming.name || '~' || incoming.origin[:6]
            else incoming.name
        end as name
    )
    from incoming
    left join stored as plain on plain.name = incoming.name
    left join stored as suffixed on suffixed.name = incoming.name || '~' || incoming.origin[:6]
)
select
    named.* exclude (text),
    stored.document_id as old_id,
    case
        when stored.name is null then 'added'
        when stored.text <> named.text then 'replaced'
        when named.parser is not null and named.parser is distinct from stored.parser then 'reparsed'
        when (stored.language, stored.tokenized) <> (named.language, named.tokenized) and not $keep_parses
            then 'reparsed'
        else 'unchanged'
    end as status
from named
left join stored using (name)
"""


def load_documents(
    documents: Iterable[Document],
    corpus: str,
    db: Database = None,
    *,
    attach: Callable[[Connection, Sequence[Document], pl.DataFrame], None] | None = None,
    replaces: Collection[str] = (),
) -> pl.DataFrame:
    """Store a stream of documents in batches, and return each one's id, name and status.

    `attach` stores what else belongs to a batch, in the same transaction. Documents from
    one row of a file stay in one batch.
    """
    loaded = pl.DataFrame(schema=_RESULT)
    last_rows: dict[str, int] = {}
    with progress("reading") as bar:
        rows = (list(row) for _, row in groupby(documents, lambda d: (d.origin, d.origin_row or d.name)))
        for group in batched(rows, lambda row: sum(map(_weight, row)), _BATCH_WEIGHT):
            batch = [document for row in group for document in row]
            with writing(db, PATIENT_WAIT if loaded.height else BRIEF_WAIT) as con:
                stored = store_documents(con, corpus, batch, replaces=replaces)
                _refuse_repeats(batch, stored, loaded)
                if attach:
                    attach(con, batch, stored)
            loaded = loaded.vstack(stored)
            last_rows |= {d.origin: d.origin_row for d in batch if d.origin and d.origin_row}
            bar.update(len(batch))
    if last_rows:
        with writing(db, PATIENT_WAIT) as con:
            _delete_vanished_rows(con, corpus, last_rows, replaces)
    return loaded.unique("document_id", maintain_order=True)


def store_documents(
    con: Connection,
    corpus: str,
    documents: Sequence[Document],
    *,
    replaces: Collection[str] = (),
    keep_parses: bool = False,
) -> pl.DataFrame:
    """Store documents in the open transaction. Returns one row of id, name and status for each, in order.

    The status is added, replaced, reparsed (the same text, to be read another way) or unchanged.
    Changing a text that people have annotated is refused, except for annotations in the tables that
    `replaces` names, which the caller is about to load again. With `keep_parses`, a stored document
    keeps its language and tokenisation.
    """
    add_corpus(con, corpus)
    distinct = _distinct(documents)
    incoming = pl.DataFrame({name: [getattr(d, name) for d in distinct] for name in _TYPES}, _TYPES).with_columns(
        pl.Series("parser", [_parser(d) for d in distinct], pl.String), number=pl.int_range(pl.len())
    )
    with registered(con, incoming=incoming):
        con.execute(_NAMESAKES, {"corpus": corpus})
        con.execute(_COMPARE, {"keep_parses": keep_parses})
        _delete(con, "document_id in (select old_id from compared where status = 'replaced')", replaces)
        _update_kept(con)
        first = reserve_ids(con, "document_id", len(distinct))
        con.execute(
            """
            insert into documents by name
            select $1 + number as document_id, $2 as corpus, compared.name, incoming.* exclude (name, parser, number)
            from compared join incoming using (number)
            where status in ('added', 'replaced')
            order by number
            """,
            [first, corpus],
        )
    stored = con.sql(
        "select if(status in ('added', 'replaced'), ? + number, old_id) as document_id, name, status "
        "from compared order by number",
        params=[first],
    ).pl()
    parsed = [
        ParsedText(document_id, d.text, 0, parser, d.parse.scheme, d.parse.sentences)
        for d, parser, (document_id, _, status) in zip(distinct, incoming["parser"], stored.iter_rows(), strict=True)
        if d.parse and status != "unchanged"
    ]
    if parsed:
        store_parses(con, [frame_parses(parsed)])
    if renamed := stored.filter(stored["name"] != incoming["name"], status="added")["name"].to_list():
        log.warning("kept %s beside a document of the same name from another file", _some(renamed))
    numbers = {d.name: number for number, d in enumerate(distinct)}
    return stored[[numbers[d.name] for d in documents]]


def _weight(document: Document) -> int:
    """Roughly the memory that a document holds, in characters."""
    return 200 + len(document.text) * (10 if document.parse else 1)


def _parser(document: Document) -> str | None:
    """The parser's name with a checksum, by which a corrected parse of the same text is noticed."""
    parse = document.parse
    return f"{parse.parser} {zlib.crc32(repr(parse.sentences).encode()):08x}" if parse else None


def _distinct(documents: Sequence[Document]) -> list[Document]:
    first: dict[str, Document] = {}
    for document in documents:
        if len(document.text) > MAX_DOCUMENT_CHARACTERS:
            raise AltlexError(
                f"{document.where or document.name}: a document may have at most "
                f"{MAX_DOCUMENT_CHARACTERS:,} characters; split it"
            )
        if first.setdefault(document.name, document).text != document.text:
            raise _repeated_name(document)
    return list(first.values())


def _refuse_repeats(batch: Sequence[Document], stored: pl.DataFrame, earlier: pl.DataFrame) -> None:
    replaced = stored["status"] == "replaced"
    if replaced.any() and (repeated := replaced & stored["name"].is_in(earlier["name"].implode())).any():
        raise _repeated_name(batch[repeated.arg_true()[0]])


def _repeated_name(document: Document) -> AltlexError:
    return AltlexError(
        f"{document.where}: an earlier document is also named {document.name!r} and has another text; "
        "give each document its own name"
    )


def _update_kept(con: Connection) -> None:
    """Bring documents whose text is unchanged up to date, keeping their ids and annotations."""
    if scalar(con, "select true from compared where status = 'reparsed'"):
        delete_derived_rows(con, "documents", "document_id in (select old_id from compared where status = 'reparsed')")
        con.execute(
            """
            update documents set parser = null, scheme = null, language = new.language, tokenized = new.tokenized
            from compared as new where document_id = old_id and status = 'reparsed'
            """
        )
    con.execute(
        """
        update documents
        set title = coalesce(new.title, documents.title), origin = new.origin, origin_row = new.origin_row
        from compared as new
        where document_id = old_id
            and (coalesce(new.title, documents.title), new.origin) is distinct from (documents.title, documents.origin)
        """
    )


def _delete_vanished_rows(con: Connection, corpus: str, last_rows: dict[str, int], replaces: Collection[str]) -> None:
    """Documents named by row number go when their file has become shorter."""
    with registered(con, last_rows=pl.DataFrame({"origin": list(last_rows), "last_row": list(last_rows.values())})):
        con.execute(
            """
            create or replace temp table vanished as
            select document_id from documents join last_rows using (origin) where corpus = ? and origin_row > last_row
            """,
            [corpus],
        )
    _delete(con, "document_id in (from vanished)", replaces)


def _delete(con: Connection, condition: str, replaces: Collection[str]) -> None:
    names = scalar(con, f"select list(name order by name) from documents where {condition}")
    if not names:
        return
    if annotated := human_rows(con, "documents", condition, replaces):
        held = ", ".join(f"{count:,} {table}" for table, count in annotated.items())
        raise AltlexError(
            f"the text of {_some(names)} has changed, but "
            f"people's annotations ({held}) point into the stored text. Ingest it under another name or corpus"
        )
    delete_rows(con, "documents", condition)


def _some(names: Sequence[str]) -> str:
    return ", ".join(map(repr, names[:3])) + " and others" * (len(names) > 3)
