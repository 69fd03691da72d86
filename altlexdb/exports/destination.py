"""Put an output in place whole, or not at all."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from altlexdb.errors import AltlexError
from altlexdb.store.connection import Database, database_path


@contextmanager
def replacing(path: Path, db: Database = None) -> Iterator[Path]:
    """A scratch path for a file or folder, which takes `path`'s place only if the block succeeds."""
    store, target = database_path(db).resolve(), path.resolve()
    is_store = target == store or (target.exists() and store.exists() and target.samefile(store))
    if is_store or target.name.startswith(f"{store.name}.wal") or target.suffix == ".duckdb":
        raise AltlexError(f"{path} is a database's file; export to another name")
    if target.is_dir() and any(target.iterdir()):
        raise AltlexError(f"{path} is a folder that is not empty; export to a new name")
    if target.exists() and not (target.is_file() or target.is_dir()):
        raise AltlexError(f"{path} is not a regular file; to print rows, use `altlexdb sql --format`")
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".export-", dir=target.parent) as folder:
        scratch = Path(folder, path.name or target.name)
        yield scratch
        scratch.replace(target)
