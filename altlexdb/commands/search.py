"""The concordancer."""

from typing import Annotated, Any

from typer import Argument, Option

from altlexdb.commands.options import Db, Format, Raw
from altlexdb.commands.output import MAX_TABLE_ROWS, show


def find(
    pattern: Annotated[str, Argument(help="""CQL, such as '[lemma="lead"] []{0,3} "to" [pos="NOUN"]'.""")],
    corpus: Annotated[str | None, Option(help="Search only this corpus.")] = None,
    within: Annotated[
        str | None,
        Option(help="Keep hits inside a connective, cause, effect, or a crowd, expert, consensus or model span."),
    ] = None,
    label: Annotated[str | None, Option(help="The label that such a span must have.")] = None,
    count: Annotated[bool, Option("--count", help="Count the hits by their words, instead of listing them.")] = False,
    by: Annotated[str | None, Option(help="Count by word, lemma, pos, tag, dep, document or corpus.")] = None,
    keep: Annotated[str, Option(help="Of hits that lie in one another: all, shortest or longest.")] = "all",
    context: Annotated[int, Option(help="How many characters to show on either side.")] = 40,
    limit: Annotated[int | None, Option(help="Print at most this many rows.")] = None,
    sql: Annotated[bool, Option("--sql", help="Print the query instead of running it.")] = False,
    format: Format = "table",
    raw: Raw = False,
    db: Db = None,
) -> None:
    """Search the parsed text for a pattern of tokens."""
    # Streaming the rows, instead of building a frame, spares the import of polars.
    from altlexdb.search.concordance import find_sql, search

    by = by or ("word" if count else None)
    options: dict[str, Any] = dict(within=within, label=label, count=by, keep=keep, context=context, limit=limit)  # noqa: C408
    if sql:
        print(find_sql(pattern, corpus, **options))
        return
    with search(pattern, corpus, db, **options) as hits:
        if format == "table" and not by:
            hits = hits.project("document, one_line(columns('^(left|match|right)$'))")
        show(hits, format, raw=raw, limit=limit or MAX_TABLE_ROWS)
