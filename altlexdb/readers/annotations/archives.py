"""Read the files of a folder, zip file or tar archive into memory. Nothing is ever unpacked onto the disk."""

import gzip
import os
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from altlexdb.errors import AltlexError
from altlexdb.readers.files import MAX_EXPANSION, InputFile, expansion_limit
from altlexdb.records import MAX_DOCUMENT_CHARACTERS

MAX_FILE_BYTES = 4 * MAX_DOCUMENT_CHARACTERS
MAX_ARCHIVE_BYTES = 1_000_000_000
MAX_ARCHIVE_MEMBERS = 1_000_000
ARCHIVE_SUFFIX = re.compile(r"\.(zip|tgz|tar(\.(gz|bz2|xz|zst))?)$", re.IGNORECASE)

_HIDDEN = (".", "__MACOSX", "~$")

# Each file's bytes under its path from the top, with / between folders.
Tree = dict[str, bytes]


def read_tree(path: Path, endings: tuple[str, ...]) -> Tree:
    """The visible files whose names, in lower case, have one of the endings."""
    if path.is_dir():
        return dict(_folder(str(path), "", endings, (path.resolve(),)))
    try:
        return dict((_zip if path.suffix.lower() == ".zip" else _tar)(path, _Allowance(path, endings)))
    except (tarfile.TarError, zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
        raise AltlexError(f"{path}: cannot be read as an archive: {error}") from error


def read_bytes(path: str) -> bytes:
    """A whole file, with few system calls, since a project can have a hundred thousand small ones."""
    try:
        descriptor = os.open(path, os.O_RDONLY | getattr(os, "O_BINARY", 0))
        try:
            size = os.lseek(descriptor, 0, os.SEEK_END)
            _check_size(path, size)
            os.lseek(descriptor, 0, os.SEEK_SET)
            return os.read(descriptor, size)
        finally:
            os.close(descriptor)
    except OSError as error:
        raise AltlexError(f"{path}: cannot be read: {error.strerror}") from error


def _check_size(file: str, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise AltlexError(f"{file}: larger than the limit of {MAX_FILE_BYTES:,} bytes; split it")


def _folder(folder: str, prefix: str, endings: tuple[str, ...], above: tuple[Path, ...]) -> Iterator[tuple[str, bytes]]:
    for entry in list(os.scandir(folder)):
        if entry.name.startswith(_HIDDEN):
            continue
        if entry.is_file():
            if entry.name.lower().endswith(endings):
                yield prefix + entry.name, read_bytes(entry.path)
        elif entry.is_dir():
            real = Path(entry.path).resolve() if entry.is_symlink() else above[-1] / entry.name
            if real not in above:
                yield from _folder(entry.path, f"{prefix}{entry.name}/", endings, (*above, real))


class _Allowance:
    """Counts what an archive expands to, and stops at the limit before that is read."""

    def __init__(self, path: Path, endings: tuple[str, ...]) -> None:
        self.path, self.endings = path, endings
        self.limit = min(MAX_ARCHIVE_BYTES, expansion_limit(path))
        self.size = self.members = 0

    def check(self, size: int) -> None:
        if size > self.limit or self.members > MAX_ARCHIVE_MEMBERS:
            raise AltlexError(
                f"{self.path}: expands past the limit of {MAX_EXPANSION}-fold, {MAX_ARCHIVE_BYTES:,} bytes or "
                f"{MAX_ARCHIVE_MEMBERS:,} files. If you trust it, unpack it and name the folder"
            )

    def admit(self, name: str, size: int) -> str | None:
        """The member's plain path, if it is wanted."""
        self.size, self.members = self.size + size, self.members + 1
        self.check(self.size)
        parts = [part for part in name.replace("\\", "/").split("/") if part not in ("", ".")]
        if ".." in parts or name.startswith("/"):
            raise AltlexError(f"{self.path}: the member {name!r} points outside the archive")
        if not name.lower().endswith(self.endings) or any(part.startswith(_HIDDEN) for part in parts):
            return None
        _check_size(f"{self.path}/{name}", size)
        return "/".join(parts)


class _Metered:
    """A stream that keeps to the allowance, since a tar archive's headers can expand as well as its members."""

    def __init__(self, stream: IO[bytes] | gzip.GzipFile, allowance: _Allowance) -> None:
        self.stream, self.allowance, self.size = stream, allowance, 0

    def read(self, size: int) -> bytes:
        self.size += size
        self.allowance.check(self.size)
        return self.stream.read(size)


def _zip(path: Path, allowance: _Allowance) -> Iterator[tuple[str, bytes]]:
    with zipfile.ZipFile(path) as archive:
        members = [(allowance.admit(member.filename, member.file_size), member) for member in archive.infolist()]
        for name, member in members:
            if name:
                with archive.open(member) as stream:
                    yield name, stream.read(member.file_size + 1)


def _tar(path: Path, allowance: _Allowance) -> Iterator[tuple[str, bytes]]:
    files: Tree = {}
    with (
        gzip.open(path) if path.suffix.lower() == ".tgz" else InputFile(path, path.name, ".tar").open() as stream,
        tarfile.open(fileobj=_Metered(stream, allowance), mode="r|") as archive,  # type: ignore[call-overload]
    ):
        for member in archive:
            name = allowance.admit(member.name, member.size)
            if name and member.isfile():
                files[name] = archive.extractfile(member).read()
            elif name and member.islnk() and (twin := allowance.admit(member.linkname, 0)) in files:
                allowance.admit(name, len(files[twin]))
                files[name] = files[twin]
            elif name and not member.isdir() and not name.lower().endswith(".txt"):
                # A linked text is found again through the copy that it points to.
                raise AltlexError(f"{path}: the member {name!r} is a link; pack the file itself (tar --dereference)")
        # Reading to the end checks the compression's checksum.
        while archive.fileobj.read(1 << 20):
            pass
    yield from files.items()
