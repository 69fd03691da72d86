"""Check the store, and drop a corpus."""

from collections.abc import Iterator

import duckdb
import polars as pl

from altlexdb.errors import AltlexError
from altlexdb.store.connection import Connection, Database, existing_store, reading, writing
from altlexdb.store.quoting import identifier, literal
from altlexdb.store.references import delete_rows, human_rows, read_references
from altlexdb.store.rows import require_corpus, scalar

_FINDING = {"severity": pl.String, "problem": pl.String, "count": pl.Int64, "example": pl.String}


def check(*, db: Database = None) -> pl.DataFrame:
    """What is wrong with the store, one row for each kind of problem.

    An `error` is a broken invariant. A `note` is something about the data that may be unintended.
    """
    with reading(db) as con:
        findings = [*_orphans(con), *_repeated_ids(con), *_broken_views(con)]
        for view in scalar(con, "select views from altlexdb_store"):
            if view.startswith("check_"):
                findings += con.execute(
                    f"select severity, problem, count(*), min(example) from {view} group by all"
                ).fetchall()
    return pl.DataFrame(findings, _FINDING, orient="row").sort("severity", "problem")


def drop(corpus: str, *, yes: bool = False, db: Database = None) -> pl.DataFrame:
    """Delete a corpus and all that was derived from it. Human annotations go only if `yes` is set."""
    with writing(existing_store(db)) as con:
        require_corpus(con, corpus)
        condition = f"corpus = {literal(corpus)}"
        if not yes and (annotated := human_rows(con, "corpora", condition)):
            held = ", ".join(f"{count:,} {table}" for table, count in annotated.items())
            raise AltlexError(f"{corpus!r} holds people's annotations ({held}); to delete them too, pass --yes")
        documents = scalar(con, f"select count(*) from documents where {condition}")
        delete_rows(con, "corpora", condition)
    return pl.DataFrame({"corpus": corpus, "documents": documents})


def _orphans(con: Connection) -> Iterator[tuple[str, str, int, str]]:
    for child, column, parent, key, _ in read_references(con):
        count, example = con.execute(
            f"select count(*), min(child.{column})::varchar from {child} as child "
            f"anti join {parent} as parent on child.{column} = parent.{key} where child.{column} is not null"
        ).fetchall()[0]
        if count:
            yield "error", f"rows of {child} refer to missing {parent}", count, f"{column} {example}"


def _repeated_ids(con: Connection) -> Iterator[tuple[str, str, int, str]]:
    for table, key in sorted({(link.parent_table, link.parent_column) for link in read_references(con)}):
        count, example = con.execute(
            f"select count(*), min({key})::varchar from (select {key} from {table} group by all having count(*) > 1)"
        ).fetchall()[0]
        if count:
            yield "error", f"rows of {table} share a {key}", count, f"{key} {example}"


def _broken_views(con: Connection) -> Iterator[tuple[str, str, int, str]]:
    """The user's views that no longer bind, as after an upgrade that changed a column."""
    query = """
        select view_name from duckdb_views()
        where not internal and schema_name = 'main' and view_name not in (select unnest(views) from altlexdb_store)
    """
    for (view,) in con.execute(query).fetchall():
        try:
            con.execute(f"describe {identifier(view)}").fetchall()
        except duckdb.Error as error:
            yield "note", f"your view {view} does not answer", 1, str(error).splitlines()[0]
