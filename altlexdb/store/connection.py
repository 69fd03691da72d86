"""The one place where the store is opened."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import duckdb

from altlexdb.errors import AltlexError
from altlexdb.store import versions

Connection = duckdb.DuckDBPyConnection
Database = str | os.PathLike[str] | None

BRIEF_WAIT = 5.0
# A job that has work in hand outwaits a user's query instead of dropping that work.
PATIENT_WAIT = 120.0


def database_path(db: Database = None) -> Path:
    """`db`, else $ALTLEXDB_DB, else corpus.duckdb."""
    return Path(db or os.environ.get("ALTLEXDB_DB") or "corpus.duckdb").expanduser()


def existing_store(db: Database = None) -> Path:
    """The store's path, for a command that must not create one under a mistyped name."""
    path = database_path(db)
    if not path.exists():
        raise AltlexError(f"{path}: there is no store here yet; ingest some text, or name a store with --db")
    return path


@contextmanager
def reading(db: Database = None, wait: float = BRIEF_WAIT) -> Iterator[Connection]:
    """Open the store read-only. Temporary tables and registered frames still work."""
    path = existing_store(db)
    with _session(path, True, wait) as con:
        state = versions.read_state(con, path)
        if state is None:
            raise AltlexError(f"{path} is an empty DuckDB file, not an altlexdb store")
        # Views from another release still answer, so an archived, unwritable store stays readable.
        if state == versions.package_state() or not os.access(path, os.W_OK):
            yield con
            return
    with writing(path, wait):
        pass
    with _session(path, True, wait) as con:
        yield con


@contextmanager
def writing(db: Database = None, wait: float = BRIEF_WAIT, *, transaction: bool = True) -> Iterator[Connection]:
    """Open or create the store for one transaction, which commits unless the block raises.

    Every other process is locked out meanwhile, so keep the block short.
    """
    path = database_path(db)
    if not path.exists():
        from altlexdb.store.blank import place_blank

        with plain_errors():
            place_blank(path)
    elif sys.platform != "win32":
        import resource

        # DuckDB rewrites some blocks in place, and a write that this limit cuts short would ruin the file.
        if 0 <= resource.getrlimit(resource.RLIMIT_FSIZE)[0] < path.stat().st_size:
            raise AltlexError(f"{path} is larger than this process may write; raise the file size limit (ulimit -f)")
    with _session(path, False, wait) as con:
        state = versions.read_state(con, path)
        if state != versions.package_state():
            from altlexdb.store.upgrade import upgrade

            upgrade(con, state)
        if transaction:
            con.begin()
        yield con
        if transaction:
            con.commit()


@contextmanager
def plain_errors() -> Iterator[None]:
    """Turn DuckDB's exceptions into ours."""
    try:
        yield
    except duckdb.Error as error:
        raise AltlexError(str(error)) from error


@contextmanager
def _session(path: Path, read_only: bool, wait: float) -> Iterator[Connection]:
    with plain_errors(), _open(path, read_only, wait) as con:
        # DuckDB draws its bar on stdout, among the results.
        con.execute("set enable_progress_bar = false")
        yield con


def _open(path: Path, read_only: bool, wait: float) -> Connection:
    deadline = time.monotonic() + wait
    while True:
        try:
            config = {} if path.exists() else versions.NEW_FILE
            # Without the prefix DuckDB would open a CSV or SQLite file as if it were a database.
            return duckdb.connect(f"duckdb:{path.absolute()}", read_only=read_only, config=dict(config))
        except (duckdb.IOException, duckdb.ConnectionException, duckdb.BinderException) as error:
            busy = not isinstance(error, duckdb.IOException) or "lock" in str(error).replace(str(path), "")
            if busy and time.monotonic() < deadline:
                time.sleep(0.03)
            elif busy:
                raise AltlexError(
                    f"{path} is locked: another process or connection has it open. "
                    "Close that one or let it finish, then try again"
                ) from error
            elif not read_only and path.is_file() and path.stat().st_size == 0:
                with suppress(FileNotFoundError):
                    path.unlink()
            elif "not a valid DuckDB" in str(error):
                raise AltlexError(f"{path} is not an altlexdb store: it is not a DuckDB file") from error
            else:
                raise AltlexError(f"cannot open {path}: {error}") from error
