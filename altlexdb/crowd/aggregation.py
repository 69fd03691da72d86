"""`crowd aggregate`: read the crowd's work, infer consensus, and store it with what it was based on."""

from collections.abc import Callable
from typing import Literal, get_args

import polars as pl

from altlexdb.crowd.annotations import store_judgments, store_spans
from altlexdb.crowd.label_consensus import infer_labels
from altlexdb.crowd.span_consensus import infer_spans
from altlexdb.errors import AltlexError
from altlexdb.graph.edges import refresh_for_labels
from altlexdb.store.connection import PATIENT_WAIT, Connection, Database, reading, writing
from altlexdb.store.rows import require_corpus

Method = Literal["stacked", "dawid-skene", "majority", "n-match"]

_MATCHED_SPANS = """
select document_id, label, start_char, end_char, fragments, votes / workers as confidence
from span_votes
join (
    select corpus, document_id, label, count(*) as workers from label_assignments where source = 'crowd' group by all
) using (corpus, document_id, label)
where corpus = $1 and votes >= $2
"""

_TOP_LABELS = """
select item, label, count(*) / sum(count(*)) over (partition by item) as confidence
from crowd_judgments
where corpus = $1
group by item, label
qualify row_number() over (partition by item order by count(*) desc, label) = 1 and count(*) >= $2
"""


def aggregate(corpus: str, *, method: Method = "stacked", n: int = 2, db: Database = None) -> pl.DataFrame:
    """Infer consensus from a corpus's crowd spans and judgments, without expert labels.

    The results replace the corpus's rows in `consensus_spans` and `consensus_labels`. `n` is the
    number of votes that n-match needs. Returns how many were inferred for each kind and label.
    """
    if method not in get_args(Method):
        raise AltlexError(f"there is no method named {method!r}; choose from {', '.join(get_args(Method))}")
    if n < 1:
        raise AltlexError("n must be at least 1")
    with reading(db) as con:
        require_corpus(con, corpus)
        query = "select kind, fingerprint from crowd_fingerprints where corpus = ? order by kind desc"
        fingerprints = dict(con.execute(query, [corpus]).fetchall())
        readers = {"spans": _read_spans, "labels": _read_judgments}
        jobs = {kind: readers[kind](con, corpus, method, n) for kind in fingerprints}
    if not jobs:
        raise AltlexError(
            f"corpus {corpus!r} has no crowd work to aggregate; add some with `ingest spans`, "
            "`ingest judgments` or a campaign. Expert annotations are never aggregated"
        )
    # The file is free while the models are fitted. Work that arrives meanwhile changes the fingerprint.
    inferred = {kind: job() for kind, job in jobs.items()}
    name = f"{n}-match" if method == "n-match" else method
    with writing(db, PATIENT_WAIT) as con:
        require_corpus(con, corpus)
        _forget(con, corpus)
        for kind, rows in inferred.items():
            rows = rows.with_columns(corpus=pl.lit(corpus), worker=pl.lit(name))
            if kind == "spans":
                store_spans(con, rows, source="consensus")
            else:
                store_judgments(con, rows, source="consensus")
            con.execute(
                "insert into consensus_runs values (?, ?, ?, ?, ?)", [corpus, kind, name, fingerprints[kind], len(rows)]
            )
        if "spans" in inferred:
            refresh_for_labels(con, corpus, inferred["spans"]["label"].unique())
    return pl.concat(
        rows.group_by("label")
        .agg(inferred=pl.len().cast(pl.Int64), mean_confidence=pl.col("confidence").mean())
        .sort("label")
        .select(pl.lit(corpus).alias("corpus"), pl.lit(kind).alias("kind"), pl.lit(name).alias("method"), pl.all())
        for kind, rows in inferred.items()
    )


def _forget(con: Connection, corpus: str) -> None:
    documents = "document_id in (select document_id from documents where corpus = $1)"
    con.execute(f"delete from spans where source = 'consensus' and {documents}", [corpus])
    con.execute(f"delete from assignments where source = 'consensus' and {documents}", [corpus])
    con.execute("delete from judgments where source = 'consensus' and corpus = ?", [corpus])
    con.execute("delete from consensus_runs where corpus = ?", [corpus])


def _read_judgments(con: Connection, corpus: str, method: Method, n: int) -> Callable[[], pl.DataFrame]:
    """Read what the method needs, and return the step that needs no connection."""
    if method in ("majority", "n-match"):
        top = con.sql(_TOP_LABELS, params=[corpus, n if method == "n-match" else 1]).pl()
        return lambda: top
    judgments = con.sql("select item, worker, label from crowd_judgments where corpus = ?", params=[corpus]).pl()
    return lambda: infer_labels(judgments, stacked=method == "stacked")


def _read_spans(con: Connection, corpus: str, method: Method, n: int) -> Callable[[], pl.DataFrame]:
    """Read what the method needs, and return the step that needs no connection."""

    def read(query: str) -> pl.DataFrame:
        return con.sql(query, params=[corpus]).pl()

    spans = read("from crowd_spans where corpus = $1")
    if method == "n-match" or spans.is_empty():
        matched = con.sql(_MATCHED_SPANS, params=[corpus, n]).pl()
        return lambda: matched
    readings = read("select document_id, worker, label from label_assignments where corpus = $1 and source = 'crowd'")
    rivals = read("select label, rival from rival_labels where corpus = $1")
    documents = read(
        """
        select document_id, text from documents
        where corpus = $1 and document_id in (select document_id from assignments where source = 'crowd' and accepted)
        order by name
        """
    )
    return lambda: _rejoin(_infer(documents, readings, spans, rivals, method), spans)


def _infer(
    documents: pl.DataFrame,
    readings: pl.DataFrame,
    spans: pl.DataFrame,
    rivals: pl.DataFrame,
    method: Literal["stacked", "dawid-skene", "majority"],
) -> pl.DataFrame:
    """Number everything by name, so that neither ids nor the order of rows can change the result."""
    # A label that only experts or models use must not affect the consensus.
    labels = spans["label"].unique().sort()
    readings = readings.filter(pl.col("label").is_in(labels.implode()))

    def number(column: str, values: pl.Series) -> pl.Expr:
        return pl.col(column).replace_strict(values, pl.int_range(len(values), eager=True), return_dtype=pl.Int64)

    numbers = [
        number("document_id", documents["document_id"]).alias("document"),
        number("worker", readings["worker"].unique().sort()),
        number("label", labels),
    ]
    inferred = infer_spans(
        documents["text"],
        readings.select(numbers),
        _pieces(spans).select(*numbers, "start_char", "end_char"),
        rivals.select(number("label", labels), number("rival", labels)),
        method,
    )
    return inferred.with_columns(
        document_id=documents["document_id"].gather(inferred["document"]), label=labels.gather(inferred["label"])
    ).drop("document")


def _pieces(spans: pl.DataFrame) -> pl.DataFrame:
    """One row for each fragment, with its own offsets."""
    return (
        spans.with_columns(piece="fragments")
        .explode("piece", keep_nulls=True)
        .with_columns(pl.coalesce(pl.col("piece").struct.field(edge), edge) for edge in ("start_char", "end_char"))
        .drop("piece")
    )


def _rejoin(inferred: pl.DataFrame, spans: pl.DataFrame) -> pl.DataFrame:
    """Make one discontinuous span of inferred ones that most of their workers marked as its fragments."""
    task, place = ["document_id", "label"], ["document_id", "label", "start_char", "end_char"]
    if spans["fragments"].is_null().all():
        return inferred
    parts = (
        _pieces(spans)
        .group_by(*place, "fragments")
        .len("votes")
        .filter(2 * pl.col("votes") > pl.col("votes").sum().over(place), pl.col("fragments").is_not_null())
        .join(inferred, on=place)
        .filter(pl.len().over(*task, "fragments") == pl.col("fragments").list.len())
    )
    whole = parts.group_by(*task, "fragments").agg(
        pl.col("start_char").min(), pl.col("end_char").max(), pl.col("confidence").min()
    )
    return pl.concat([inferred.join(parts, on=place, how="anti"), whole], how="diagonal_relaxed")
