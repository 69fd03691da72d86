"""Start a new store from a copy of an empty one, because installing the views takes about a second."""

import os
import tempfile
import zlib
from contextlib import suppress
from pathlib import Path

import duckdb

from altlexdb.locations import cache_folder
from altlexdb.store import versions


def place_blank(path: Path) -> None:
    """Put an empty store at a free path, whole or not at all. If none appears, the first writer builds it."""
    # A log that outlived its database would be replayed into the copy. DuckDB discards it when it creates the file.
    if Path(f"{path}.wal").exists():
        return
    with suppress(OSError), tempfile.TemporaryDirectory(prefix=".new-", dir=path.parent) as folder:
        schema = versions.digest(versions.migrations().values())
        cached = cache_folder() / f"blank-{schema}-{versions.package_state().sql_digest}-{duckdb.__version__}.z"
        new = Path(folder, "blank.duckdb")
        try:
            new.write_bytes(zlib.decompress(cached.read_bytes()))
        except (FileNotFoundError, zlib.error):
            _build(new)
            cached.write_bytes(zlib.compress(new.read_bytes(), 1))
        # Unlike a rename, a link never replaces a store that another process has just made.
        os.link(new, path)


def _build(path: Path) -> None:
    from altlexdb.store.upgrade import upgrade

    with duckdb.connect(path, config=dict(versions.NEW_FILE)) as con:
        upgrade(con, None)
        con.execute("checkpoint")
