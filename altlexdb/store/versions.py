"""Which schema and views a file has, and which this package has."""

import re
import zlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import duckdb

from altlexdb.errors import AltlexError
from altlexdb.locations import SCHEMA, SQL

# Older clients, such as R's and DBeaver's, can open a file in this storage version.
NEW_FILE = {"storage_compatibility_version": "v1.5.0"}


class State(NamedTuple):
    format_version: int
    sql_digest: str


def migrations() -> dict[int, Path]:
    """The schema files by number, in order."""
    return {int(path.name.split("_")[0]): path for path in sorted(SCHEMA.glob("*.sql"))}


def table_names(files: Iterable[Path] = ()) -> list[str]:
    """The tables that the schema creates, as against those that a user added."""
    ddl = "".join(path.read_text("utf-8") for path in files or migrations().values())
    last_steps = {name: step for step, name in re.findall(r"^(create|drop) table (\w+)", ddl, re.M)}
    return [name for name, step in last_steps.items() if step == "create"]


def view_files() -> list[Path]:
    return sorted(SQL.glob("*/*.sql"))


def digest(files: Iterable[Path]) -> str:
    return f"{zlib.crc32(b''.join(path.read_bytes() for path in files)):08x}"


@cache
def package_state() -> State:
    return State(max(migrations()), digest(view_files()))


def read_state(con: duckdb.DuckDBPyConnection, path: Path) -> State | None:
    """The file's state, or None when it is empty. Refuses a file that this package must not touch."""
    try:
        state = State(*con.execute("select format_version, sql_digest from altlexdb_store").fetchall()[0])
    except duckdb.CatalogException:
        if con.execute("show all tables").fetchall():
            raise AltlexError(f"{path} is a DuckDB file, but not an altlexdb store") from None
        return None
    if state.format_version > package_state().format_version:
        raise AltlexError(
            f"{path} was written by a newer altlexdb (format version {state.format_version}; this one "
            f"reads up to {package_state().format_version}). Upgrade altlexdb to open it"
        )
    return state
