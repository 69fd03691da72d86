"""Store assignments, spans and judgments, so that the same work counts once however often it arrives.

Both functions work in the caller's transaction. Frames have the tables' own columns; optional
ones may be absent, and others are ignored.
"""

from typing import Any, Literal

import polars as pl

from altlexdb.errors import AltlexError
from altlexdb.store.connection import Connection
from altlexdb.store.rows import add_corpus, registered

Source = Literal["crowd", "expert", "model", "consensus"]

_AUTHOR: dict[str, Any] = {"document_id": pl.Int64, "worker": pl.String}
_OFFSETS: dict[str, Any] = {"start_char": pl.Int32, "end_char": pl.Int32}
_ASSIGNMENTS = _AUTHOR | {"label": pl.String, "accepted": pl.Boolean}
_SPANS = (
    _AUTHOR
    | _OFFSETS
    | {"label": pl.String, "fragments": pl.List(pl.Struct(_OFFSETS)), "local_id": pl.String, "confidence": pl.Float64}
)
_LINKS = (
    _AUTHOR
    | dict.fromkeys(["local_id", "kind", "type", "target", "value", "text"], pl.String)
    | {"arguments": pl.List(pl.Struct({"role": pl.String, "target": pl.String}))}
)
_JUDGMENTS: dict[str, Any] = dict.fromkeys(["corpus", "item", "worker", "label"], pl.String) | {
    "accepted": pl.Boolean,
    "confidence": pl.Float64,
}

_SAME_AUTHOR = "old.source = $source and old.document_id = new.document_id and old.worker = new.worker"

_DROP_EARLIER_WORK = (
    f"""
    delete from spans as old using new_assignments as new
    where {_SAME_AUTHOR} and coalesce(new.label, old.label) = old.label
    """,
    f"delete from span_links as old using new_assignments as new where {_SAME_AUTHOR}",
)

_ADD_MISSING_WORK = (
    f"""
    update assignments as old set accepted = new.accepted
    from new_assignments as new
    where {_SAME_AUTHOR} and old.label is not distinct from new.label and old.accepted <> new.accepted
    """,
    f"""
    insert into assignments by name
    select $source as source, document_id, worker, label, coalesce(bool_and(accepted), true) as accepted
    from new_assignments as new
    anti join assignments as old on {_SAME_AUTHOR} and old.label is not distinct from new.label
    group by document_id, worker, label
    order by document_id, worker, label
    """,
    f"""
    insert into spans by name
    select distinct on (document_id, worker, label, start_char, end_char, local_id, fragments) $source as source, *
    from (select * replace (if(len(fragments) > 1, fragments, null) as fragments) from new_spans) as new
    anti join spans as old on {_SAME_AUTHOR}
        and old.label = new.label and old.start_char = new.start_char and old.end_char = new.end_char
        and old.fragments is not distinct from new.fragments
        and (new.local_id is null or old.local_id = new.local_id)
    where start_char is not null
    order by document_id, worker, label, start_char, end_char, local_id, fragments
    """,
    """
    insert into span_links by name
    select * from (
        select $source as source, * from new_links
        except
        select source, document_id, worker, local_id, kind, type, target, value, text, arguments
        from span_links semi join new_links using (document_id)
    )
    order by all
    """,
)


def store_spans(
    con: Connection,
    spans: pl.DataFrame,
    *,
    source: Source,
    assignments: pl.DataFrame | None = None,
    links: pl.DataFrame | None = None,
    replace: bool = False,
) -> None:
    """Add the spans, assignments and links that the store lacks. The caller has checked the offsets.

    A span row without offsets means "read it, found nothing". A worker who has spans on a
    document but no assignment did every label of it. With `replace`, each assignment first loses
    its earlier spans, and its worker their earlier links on that document.
    """
    spans, assignments = _conform(spans, _SPANS), _conform(assignments, _ASSIGNMENTS)
    author = list(_AUTHOR)
    implied = spans.select(author).unique().join(assignments, on=author, how="anti")
    assignments = pl.concat([assignments, _conform(implied, _ASSIGNMENTS)])
    with registered(con, new_spans=spans, new_assignments=assignments, new_links=_conform(links, _LINKS)):
        for statement in _DROP_EARLIER_WORK * replace + _ADD_MISSING_WORK:
            con.execute(statement, {"source": source})


def store_judgments(con: Connection, judgments: pl.DataFrame, *, source: Source) -> None:
    """Keep one answer for each item and worker. A later call overwrites an earlier one's answer."""
    key = ["corpus", "item", "worker"]
    judgments = _conform(judgments, _JUDGMENTS).unique([*key, "label"], keep="last", maintain_order=True)
    torn = judgments.filter(pl.struct(key).is_duplicated())
    if torn.height:
        _, item, worker = torn.select(key).row(0)
        raise AltlexError(f"worker {worker!r} gives item {item!r} more than one label; keep one answer for each")
    for corpus in judgments["corpus"].unique():
        add_corpus(con, corpus)
    with registered(con, new_judgments=judgments.with_columns(source=pl.lit(source))):
        con.execute(
            """
            merge into judgments as old
            using new_judgments as new using (corpus, item, source, worker)
            when matched then update set
                label = new.label, accepted = coalesce(new.accepted, old.accepted), confidence = new.confidence
            when not matched then insert (corpus, item, source, worker, label, accepted, confidence)
                values (
                    new.corpus, new.item, new.source, new.worker, new.label,
                    coalesce(new.accepted, true), new.confidence
                )
            """
        )


def _conform(frame: pl.DataFrame | None, types: dict[str, Any]) -> pl.DataFrame:
    """Exactly these columns, with nulls for absent ones."""
    if frame is None or frame.is_empty():
        return pl.DataFrame(schema=types)
    return frame.with_columns(
        (pl.col(name) if name in frame.columns else pl.lit(None)).cast(dtype).alias(name)
        for name, dtype in types.items()
    ).select(*types)
