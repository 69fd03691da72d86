"""Put an output in place whole, or not at all."""

import os
import shutil
import tempfile
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from altlexdb.errors import AltlexError
from altlexdb.store.connection import Database, database_path


@contextmanager
def replacing(path: Path, db: Database = None, earlier: Collection[str] = ()) -> Iterator[Path]:
    """A scratch path for a file or folder, which takes `path`'s place only if the block succeeds.

    A folder is replaced only if it holds no files but the `earlier` ones, which an export wrote there.
    """
    store, target = database_path(db).resolve(), path.resolve()
    is_store = target == store or (target.exists() and store.exists() and target.samefile(store))
    if is_store or target.name.startswith(f"{store.name}.wal") or target.suffix == ".duckdb":
        raise AltlexError(f"{path} is a database's file; export to another name")
    if any(not p.is_dir() and p.relative_to(target).as_posix() not in earlier for p in target.rglob("*")):
        raise AltlexError(f"{path} is a folder that is not empty; export to a new name")
    if target.exists() and not (target.is_file() or target.is_dir()):
        raise AltlexError(f"{path} is not a regular file; to print rows, use `altlexdb sql --format`")
    target.parent.mkdir(parents=True, exist_ok=True)
    prefix = f".export-{zlib.crc32(os.fsencode(target.name)):08x}-"
    # A killed export could not clear its scratch folder away.
    for leftover in target.parent.glob(f"{prefix}*"):
        shutil.rmtree(leftover, ignore_errors=True)
    with tempfile.TemporaryDirectory(prefix=prefix, dir=target.parent) as folder:
        scratch = Path(folder, "new", path.name or target.name)
        scratch.parent.mkdir()
        yield scratch
        if scratch.is_dir() and target.is_dir():
            target.rename(Path(folder, "old"))
        scratch.replace(target)
