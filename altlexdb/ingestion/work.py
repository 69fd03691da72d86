"""Check and store what an annotation reader found, in one transaction, so that a refusal changes nothing."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

import polars as pl

from altlexdb.crowd.annotations import Source, store_judgments, store_spans
from altlexdb.errors import AltlexError
from altlexdb.graph.edges import refresh_for_labels
from altlexdb.progress import log
from altlexdb.readers.annotations.offsets import parse_counting, settle_offsets
from altlexdb.readers.annotations.records import Annotations, Judgment, Link, Work
from altlexdb.records import Document
from altlexdb.store.connection import Connection
from altlexdb.store.documents import store_documents
from altlexdb.store.rows import registered, scalar

_AUTHOR = {"document_id": pl.Int64, "worker": pl.String}
_OFFSETS = {"start_char": pl.Int32, "end_char": pl.Int32}
_NEAREST_NAME = """
select min_by(name, (levenshtein(lower(name), lower(nfc_normalize($2))), name)) from documents where corpus = $1
"""
_KANA = re.compile("[ぁ-ゖァ-ヺ]")


def store_annotations(
    con: Connection,
    found: Annotations,
    corpus: str,
    *,
    expert: bool,
    replace: bool,
    offsets: str | None = None,
    language: str | None = None,
) -> pl.DataFrame:
    """Returns one row that counts what the input held. With `replace`, it is the whole record of its assignments."""
    if not (found.works or found.judgments):
        raise AltlexError("the input is empty: it holds no annotations")
    if found.documents:
        for document in found.documents:
            document.language = language or _language(document)
        statuses = store_documents(con, corpus, found.documents, keep_parses=language is None)
        _refuse_changed_items(con, corpus, statuses.filter(status="replaced")["name"].to_list())
    stored = stored_documents(con, corpus, {work.document for work in found.works})
    for work in found.works:
        if work.document not in stored:
            nearest = scalar(con, _NEAREST_NAME, [corpus, work.document])
            raise AltlexError(
                f"{work.where()}: the corpus {corpus!r} has no document named {work.document!r}, and the input "
                "lacks its text. Add the texts first, with `ingest text`"
                + (f". The nearest stored name is {nearest!r}" if nearest else "")
            )
    texts = {name: text for name, (_, text) in stored.items()}
    settle_offsets(found.works, texts, None if offsets is None else parse_counting(offsets))
    _refuse_two_answers(found.judgments)
    ids = {name: document_id for name, (document_id, _) in stored.items()}
    sources: tuple[Source, ...] = ("crowd", "expert")
    for source in sources:
        if works := [w for w in found.works if (expert or w.expert) == (source == "expert")]:
            _store_works(con, works, ids, source, replace)
        if judgments := [j for j in found.judgments if (expert or j.expert) == (source == "expert")]:
            frame = pl.DataFrame(list(zip(*judgments, strict=True)), Judgment._fields, orient="col")
            store_judgments(con, frame.with_columns(corpus=pl.lit(corpus)), source=source)
    refresh_for_labels(con, corpus, {span.label for work in found.works for span in work.spans})
    return _summary(found, corpus)


def stored_documents(con: Connection, corpus: str, names: Iterable[str]) -> dict[str, tuple[int, str]]:
    """The id and text of those of the names that the corpus has."""
    with registered(con, wanted=pl.DataFrame({"name": list(names)}, {"name": pl.String})):
        query = "select name, document_id, text from documents semi join wanted using (name) where corpus = ?"
        return {name: (document_id, text) for name, document_id, text in con.execute(query, [corpus]).fetchall()}


def _language(document: Document) -> str:
    """Annotation tools do not record it. A text of which a tenth is kana is Japanese."""
    opening = document.text[:1000]
    return "ja" if not opening.isascii() and 10 * len(_KANA.findall(opening)) >= len(opening) else "en"


def _refuse_changed_items(con: Connection, corpus: str, replaced: list[str]) -> None:
    """Two projects can number their texts alike, and one's answers must not overwrite the other's."""
    query = "select min(item) from judgments where corpus = ? and source in ('crowd', 'expert') and item in ?"
    if replaced and (item := scalar(con, query, [corpus, replaced])):
        raise AltlexError(
            f"the corpus {corpus!r} has judgments of another text named {item!r}. "
            "Name the texts by another field with --name, or use another corpus"
        )


def _refuse_two_answers(judgments: Sequence[Judgment]) -> None:
    first: dict[tuple[str, str, bool], Judgment] = {}
    for judgment in judgments:
        earlier = first.setdefault((judgment.item, judgment.worker, judgment.expert), judgment)
        if earlier.label != judgment.label:
            raise AltlexError(
                f"{judgment.where}: {judgment.worker!r} gives the item {judgment.item!r} the label {judgment.label!r}, "
                f"but {earlier.label!r} in {earlier.where}; keep one answer"
            )


def _store_works(con: Connection, works: Sequence[Work], ids: dict[str, int], source: Source, replace: bool) -> None:
    assignments = pl.DataFrame(
        {
            "document_id": [ids[work.document] for work in works],
            "worker": [work.worker for work in works],
            "label": [work.label for work in works],
            "accepted": [work.accepted for work in works],
        },
        _AUTHOR | {"label": pl.String, "accepted": pl.Boolean},
    )
    authors = assignments.select(*_AUTHOR)
    spans = [span for work in works for span in work.spans]
    pieces = pl.DataFrame(
        {
            "span": [number for number, span in enumerate(spans) for _ in span.pieces],
            "start_char": [start for span in spans for start, _ in span.pieces],
            "end_char": [end for span in spans for _, end in span.pieces],
        },
        {"span": pl.Int64} | _OFFSETS,
    )
    extents = (
        pieces.sort("span", "start_char")
        .group_by("span", maintain_order=True)
        .agg(pl.min("start_char"), pl.max("end_char"), fragments=pl.struct(*_OFFSETS))
    )
    span_rows = authors[[i for i, work in enumerate(works) for _ in work.spans]].with_columns(
        *extents.drop("span"),
        label=pl.Series([span.label for span in spans], dtype=pl.String),
        local_id=pl.Series([span.local_id for span in spans], dtype=pl.String),
    )
    link_rows = None
    if links := [link for work in works for link in work.links]:
        link_rows = authors[[i for i, work in enumerate(works) for _ in work.links]].hstack(_frame_links(links))
    store_spans(con, span_rows, source=source, assignments=assignments, links=link_rows, replace=replace)


def _frame_links(links: Sequence[Link]) -> pl.DataFrame:
    import pyarrow as pa

    argument = pa.struct({"role": pa.string(), "target": pa.string()})
    return pl.DataFrame(
        {
            name: pl.Series(pa.array(column, pa.list_(argument) if name == "arguments" else pa.string()))
            for name, column in zip(Link._fields, zip(*links, strict=True), strict=True)
        }
    )


def _summary(found: Annotations, corpus: str) -> pl.DataFrame:
    counts = Counter(
        documents=len({*(d.name for d in found.documents), *(work.document for work in found.works)}),
        workers=len({*(work.worker for work in found.works), *(j.worker for j in found.judgments)}),
        assignments=len(found.works),
        spans=sum(len(work.spans) for work in found.works),
        links=sum(len(work.links) for work in found.works),
        judgments=len(found.judgments),
        rejected=sum(not work.accepted for work in found.works) + sum(not j.accepted for j in found.judgments),
    )
    log.info("%s: read %s", corpus, ", ".join(f"{name} {count:,}" for name, count in (+counts).items()))
    return pl.DataFrame({"corpus": corpus, **counts})
