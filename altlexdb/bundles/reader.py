"""Read a folder that `export --all` wrote into a store, in one transaction."""

from pathlib import Path

import polars as pl
import pyarrow
import pyarrow.dataset

from altlexdb.bundles.manifest import MANIFEST, read_manifest
from altlexdb.bundles.selection import Selection
from altlexdb.errors import AltlexError
from altlexdb.progress import log
from altlexdb.readers.files import StrPath
from altlexdb.store.connection import Connection, Database, writing
from altlexdb.store.rows import reserve_ids, scalar
from altlexdb.store.versions import package_state

_PREFIX = "bundled_"
_ID_TABLES = {"document_id": "documents", "sentence_id": "sentences", "pair_id": "pairs", "relation_id": "relations"}


def ingest_bundle(folder: StrPath, *, db: Database = None) -> pl.DataFrame:
    """Add a bundle's corpora and models. Those that the store already has, unchanged, are skipped."""
    folder = Path(folder)
    files = _table_files(folder)
    with writing(db) as con:
        store_is_empty = not scalar(con, "select count(*) from corpora")
        bundled = Selection(con, None, None, _PREFIX)
        tables = bundled.tables
        for table in tables:
            _open_table(con, table, files.get(table))
        status = {corpus: _corpus_status(con, corpus) for corpus in bundled.names("corpora")}
        new = {corpus for corpus in status if status[corpus] == "added"}
        selection = bundled if new == status.keys() else Selection(con, new, None, _PREFIX)
        if shared := selection.needed_corpora() - new:
            raise AltlexError(
                f"{folder}: its new corpora point into {min(shared)!r}, which this store already has. "
                "Drop that corpus first, or ingest into another store"
            )
        new_models = Selection(con, (), _new_models(con), _PREFIX)
        shifts = {column: _reserve(con, column, selection.rows(table)) for column, table in _ID_TABLES.items()}
        for table in tables:
            if not selection.roots(table):
                _merge_setting(con, table, store_is_empty)
            elif table in files:
                _copy(
                    con, table, (selection if "corpora" in selection.roots(table) else new_models).rows(table), shifts
                )
        if campaign := scalar(con, "select campaign from campaigns group by all having count(*) > 1"):
            raise AltlexError(f"the store already has another campaign named {campaign!r}; ingest into another store")
    for corpus, outcome in status.items():
        log.info("%s: %s", corpus, outcome)
    return pl.DataFrame(list(status.items()), {"corpus": pl.String, "status": pl.String}, orient="row")


def _table_files(folder: Path) -> dict[str, Path]:
    manifest = read_manifest(folder)
    if manifest is None:
        raise AltlexError(f"{folder} was not written by `export --all`: it has no readable {MANIFEST}")
    if (version := manifest.format_version) > package_state().format_version:
        raise AltlexError(f"{folder} was written by a newer altlexdb (format version {version}); upgrade to read it")
    files = {Path(name).stem: folder / name for name in manifest.tables}
    if not (folder / "private").exists():
        files = {table: path for table, path in files.items() if path.parent.name != "private"}
    for path in files.values():
        if not path.is_file() or not path.resolve().is_relative_to(folder.resolve()):
            raise AltlexError(f"{path} is missing from the bundle")
    return files


def _open_table(con: Connection, table: str, path: Path | None) -> None:
    if path is None:
        con.execute(f"create temp view {_PREFIX}{table} as from {table} limit 0")
        return
    try:
        # DuckDB would take brackets in the path for a pattern.
        con.register(_PREFIX + table, pyarrow.dataset.dataset(path))
    except (pyarrow.ArrowException, OSError) as error:
        raise AltlexError(f"{path}: not a readable Parquet file: {error}") from error


def _columns(con: Connection, table: str) -> list[str]:
    return con.sql(f"from {table}").columns


def _id_kind(column: str) -> str | None:
    return next((kind for kind in _ID_TABLES if column.endswith(kind)), None)


def _corpus_status(con: Connection, corpus: str) -> str:
    if not scalar(con, "select true from corpora where corpus = ?", [corpus]):
        return "added"
    ours, theirs = Selection(con, [corpus]), Selection(con, [corpus], prefix=_PREFIX)
    # Derived rows can be made again, so only the texts and people's work must agree.
    for table in ("documents", *(link.child_table for link in ours.references if link.human_rows)):
        columns = ", ".join(
            f'"{c}"::varchar'
            for c in _columns(con, table)
            if not _id_kind(c) and c not in ("origin", "parser", "scheme")
        )
        if scalar(
            con,
            f"select count(*) from (select {columns} {theirs.rows(table)} except select {columns} {ours.rows(table)})",
        ):
            raise AltlexError(
                f"the store already has a corpus named {corpus!r}, with other {table}. "
                "Drop it first, or ingest into another store"
            )
    return "unchanged"


def _new_models(con: Connection) -> list[str]:
    models = con.execute(
        "select model, ours.model is null, ours.digest is not distinct from theirs.digest "
        f"from {_PREFIX}models as theirs left join models as ours using (model)"
    ).fetchall()
    for model, is_new, is_same in models:
        if not (is_new or is_same):
            raise AltlexError(f"the store already has another model named {model!r}; ingest into another store")
    return [model for model, is_new, _ in models if is_new]


def _reserve(con: Connection, column: str, rows: str) -> int:
    """What to add to the bundle's ids so that they are new to the store. In an empty store that is nothing."""
    low, high = con.execute(f"select min({column}), max({column}) {rows}").fetchall()[0]
    if low is None:
        return 0
    free = reserve_ids(con, column, 0)
    shift = max(0, free - low)
    reserve_ids(con, column, high + shift + 1 - free)
    return int(shift)


def _copy(con: Connection, table: str, rows: str, shifts: dict[str, int]) -> None:
    given = _columns(con, _PREFIX + table)
    columns = [
        f'"{column}" + {shifts[kind]} as "{column}"' if (kind := _id_kind(column)) else f'"{column}"'
        for column in _columns(con, table)
        if column in given
    ]
    if not columns:
        raise AltlexError(f"the bundle's {table}.parquet has none of that table's columns")
    con.execute(f"insert into {table} by name select {', '.join(columns)} {rows}")


def _merge_setting(con: Connection, table: str, store_is_empty: bool) -> None:
    """Seeds, rules and lexicons apply to the whole store, so one that has corpora keeps its own."""
    if store_is_empty or not scalar(con, f"select count(*) from {table}"):
        con.execute(f"delete from {table}")
        con.execute(f"insert into {table} by name from {_PREFIX}{table}")
    elif scalar(con, f"select count(*) from (from {_PREFIX}{table} except from {table})"):
        log.warning("the bundle's %s differ from this store's, which are kept", table)
