"""Find input files and read them as text."""

import bz2
import gzip
import hashlib
import io
import lzma
import os
import re
import sys
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, Any

from altlexdb.errors import AltlexError

StrPath = str | os.PathLike[str]
Paths = StrPath | Iterable[StrPath]

MAX_LINE_CHARACTERS = 64_000_000
# Text shrinks about tenfold at most. An archive member that claims far more is a bomb.
MAX_EXPANSION = 500


def _open_zstd(path: Path) -> Any:
    import pyarrow

    return io.BufferedReader(pyarrow.input_stream(path, compression="zstd"))


_COMPRESSED: dict[str, Callable[[Path], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": _open_zstd,
}
_NOT_TEXT = re.compile("[\0\udc80-\udcff]")


@dataclass(frozen=True)
class InputFile:
    """A file, a member of a zip file, or standard input (`path` is `-`)."""

    path: Path
    # Its path from the folder that the user named, without the suffixes of its format and compression.
    name: str
    # The format's suffix in lower case, such as .csv for x.CSV.gz.
    suffix: str
    member: str | None = None

    def __str__(self) -> str:
        return "standard input" if self.is_stdin else str(self.path / (self.member or ""))

    @property
    def is_stdin(self) -> bool:
        return str(self.path) == "-"

    @property
    def origin(self) -> str:
        """Tells files with the same name apart, without putting the user's paths in the store."""
        return hashlib.sha256(os.fsencode(self.path.resolve() / (self.member or ""))).hexdigest()[:16]

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The decompressed bytes."""
        try:
            if self.member:
                with zipfile.ZipFile(self.path) as archive, archive.open(self.member) as stream:
                    yield stream
            elif opener := _COMPRESSED.get(self.path.suffix.lower()):
                with opener(self.path) as stream:
                    yield stream
            else:
                with nullcontext(sys.stdin.buffer) if self.is_stdin else self.path.open("rb") as stream:
                    yield stream
        except (OSError, EOFError, lzma.LZMAError, zlib.error, zipfile.BadZipFile) as error:
            raise AltlexError(f"{self}: cannot be read: {error}") from error

    def lines(self) -> Iterator[str]:
        """The lines of UTF-8 text with their line ends, less a byte-order mark."""
        with self.open() as stream:
            text = io.TextIOWrapper(stream, "utf-8-sig", errors="surrogateescape", newline="")
            for number, line in enumerate(iter(lambda: text.readline(MAX_LINE_CHARACTERS), ""), 1):
                if ("\0" in line or not line.isascii()) and _NOT_TEXT.search(line):
                    raise AltlexError(
                        f"{self}, line {number}: this is not UTF-8 text. The file is binary or in another "
                        "encoding; save it as UTF-8"
                    )
                if len(line) == MAX_LINE_CHARACTERS:
                    raise AltlexError(f"{self}, line {number}: longer than {MAX_LINE_CHARACTERS:,} characters")
                yield line

    def read(self, limit: int = 1_000_000_000) -> str:
        """The whole text. A file of more than `limit` characters is refused."""
        text = io.StringIO(newline="")
        for line in self.lines():
            text.write(line)
            if text.tell() > limit:
                raise AltlexError(f"{self}: longer than the limit of {limit:,} characters; split it")
        return text.getvalue()


def input_file(path: StrPath) -> InputFile:
    """One file that the user named. A zip file must hold exactly one."""
    files = find_files(path, None)
    if len(files) > 1:
        raise AltlexError(f"{path} holds {len(files)} files; name one file")
    return files[0]


def find_files(paths: Paths, suffixes: Collection[str] | None) -> list[InputFile]:
    """The files named, and those with one of the suffixes in the folders and zip files named."""
    named = list(dict.fromkeys(map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths)))
    if not named:
        raise AltlexError("name at least one file or folder")
    files: list[InputFile] = []
    for path in named:
        if str(path) != "-" and not path.exists():
            raise AltlexError(f"{path}: no such file or folder")
        if path.is_dir():
            inside = (p for p in sorted(path.rglob("*")) if p.is_file() and _visible(p.relative_to(path).parts))
            found = [file for p in inside for file in _expand(p, p.relative_to(path).as_posix())]
        else:
            found = _expand(path, path.name)
        if path.is_dir() or path.suffix.lower() == ".zip":
            found = [file for file in found if suffixes is None or file.suffix in suffixes]
        if not found:
            kinds = ", ".join(sorted(filter(None, suffixes or ())))
            raise AltlexError(f"{path} is empty: it holds no {kinds + ' ' if kinds else ''}files to read")
        files += found
    return _name_apart(files)


def _visible(parts: Iterable[str]) -> bool:
    return not any(part.startswith((".", "__MACOSX", "~$")) for part in parts)


def _expand(path: Path, relative: str) -> list[InputFile]:
    if path.suffix.lower() != ".zip":
        return [InputFile(path, *_split_suffix(relative))]
    try:
        with zipfile.ZipFile(path) as archive:
            members = [m for m in archive.infolist() if not m.is_dir() and _visible(m.filename.split("/"))]
    except zipfile.BadZipFile as error:
        raise AltlexError(f"{path}: cannot be read: {error}") from error
    if sum(m.file_size for m in members) > max(MAX_EXPANSION * path.stat().st_size, 50_000_000):
        raise AltlexError(f"{path}: expands more than {MAX_EXPANSION}-fold, which text does not")
    folder = PurePosixPath(relative).parent
    return [InputFile(path, *_split_suffix(str(folder / m.filename)), m.filename) for m in members]


def _split_suffix(relative: str) -> tuple[str, str]:
    path = PurePosixPath(os.fsencode(relative).decode(errors="replace"))
    if path.suffix.lower() in _COMPRESSED:
        path = path.with_suffix("")
    return str(path.with_suffix("")), path.suffix.lower()


def _name_apart(files: list[InputFile]) -> list[InputFile]:
    """Drop files that were named twice, and give different files different names."""
    named: dict[str, InputFile] = {}
    for file in {file.origin: file for file in files}.values():
        name = f"{file.name}~{file.origin[:6]}" if file.name in named else file.name
        named[name] = InputFile(file.path, name, file.suffix, file.member)
    return list(named.values())
