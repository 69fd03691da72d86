"""Find input files and read them as text."""

import bz2
import gzip
import hashlib
import io
import lzma
import math
import os
import re
import sys
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import IO, Any

from altlexdb.errors import AltlexError
from altlexdb.progress import log

StrPath = str | os.PathLike[str]
Paths = StrPath | Iterable[StrPath]

MAX_LINE_CHARACTERS = 64_000_000
# Text shrinks about tenfold at most. An archive member that claims far more is a bomb.
MAX_EXPANSION = 500


def _open_zstd(stream: IO[bytes]) -> Any:
    import pyarrow

    return io.BufferedReader(pyarrow.input_stream(stream, compression="zstd"))


_COMPRESSED: dict[str, Callable[[IO[bytes]], Any]] = {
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
    # Members share their open zip file, because opening one reads its whole index.
    archive: zipfile.ZipFile | None = field(default=None, compare=False, repr=False)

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
        decompress = _COMPRESSED.get(PurePosixPath(self.member or self.path.name).suffix.lower(), nullcontext)
        try:
            with self._stored() as stored, decompress(stored) as stream:
                yield stream
        except (OSError, EOFError, lzma.LZMAError, zlib.error, zipfile.BadZipFile) as error:
            raise AltlexError(f"{self}: cannot be read: {error}") from error

    def _stored(self) -> AbstractContextManager[IO[bytes]]:
        if not (self.archive and self.member):
            return nullcontext(sys.stdin.buffer) if self.is_stdin else self.path.open("rb")
        try:
            return self.archive.open(self.member)
        except RuntimeError as error:
            raise AltlexError(f"{self}: has a password or a rare kind of compression; unpack it first") from error

    def lines(self) -> Iterator[str]:
        """The lines of UTF-8 text with their line ends, less a byte-order mark."""
        with self.open() as stream:
            room = expansion_limit(self.path) if self.path.is_file() else math.inf
            text = io.TextIOWrapper(stream, "utf-8-sig", errors="surrogateescape", newline="")
            for number, line in enumerate(iter(lambda: text.readline(MAX_LINE_CHARACTERS), ""), 1):
                if ("\0" in line or not line.isascii()) and _NOT_TEXT.search(line):
                    raise AltlexError(
                        f"{self}, line {number}: this is not UTF-8 text. The file is binary or in another "
                        "encoding; save it as UTF-8"
                    )
                if len(line) == MAX_LINE_CHARACTERS:
                    raise AltlexError(f"{self}, line {number}: longer than {MAX_LINE_CHARACTERS:,} characters")
                if (room := room - len(line)) < 0:
                    raise _bomb(self)
                yield line

    def read(self, limit: int = 1_000_000_000) -> str:
        """The whole text. A file of more than `limit` characters is refused."""
        text = io.StringIO(newline="")
        for line in self.lines():
            text.write(line)
            if text.tell() > limit:
                raise AltlexError(f"{self}: longer than the limit of {limit:,} characters; split it")
        return text.getvalue()


def expansion_limit(path: Path) -> int:
    """How many bytes a compressed file may hold."""
    return max(MAX_EXPANSION * path.stat().st_size, 50_000_000)


def _bomb(file: object) -> AltlexError:
    return AltlexError(f"{file}: expands more than {MAX_EXPANSION}-fold, which text does not; unpack it first")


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
            found = [file for p in _walk(path, ()) for file in _expand(p, p.relative_to(path).as_posix())]
        else:
            found = _expand(path, path.name)
        if suffixes is not None and (path.is_dir() or path.suffix.lower() == ".zip"):
            if others := Counter(file.suffix or "no suffix" for file in found if file.suffix not in suffixes):
                log.info("%s: skipped %s", path, ", ".join(f"{n:,} with {kind}" for kind, n in others.most_common(9)))
            found = [file for file in found if file.suffix in suffixes]
        if not found:
            kinds = ", ".join(sorted(filter(None, suffixes or ())))
            raise AltlexError(f"{path} is empty: it holds no {kinds + ' ' if kinds else ''}files to read")
        files += found
    return _name_apart(files)


def _walk(folder: Path, above: tuple[Path, ...]) -> Iterator[Path]:
    """The visible files under a folder, in order. Links are followed, unless they lead back up."""
    if (real := folder.resolve()) not in above:
        for path in sorted(path for path in folder.iterdir() if _visible([path.name])):
            if path.is_file():
                yield path
            elif path.is_dir():
                yield from _walk(path, (*above, real))


def _visible(parts: Iterable[str]) -> bool:
    return not any(part.startswith((".", "__MACOSX", "~$")) for part in parts)


def _expand(path: Path, relative: str) -> list[InputFile]:
    if path.suffix.lower() != ".zip":
        return [InputFile(path, *_split_suffix(relative))]
    try:
        archive = zipfile.ZipFile(path)
    except (zipfile.BadZipFile, RuntimeError, ValueError) as error:
        raise AltlexError(f"{path}: cannot be read: {error}") from error
    members = [m for m in archive.infolist() if not m.is_dir() and _visible(PurePosixPath(m.filename).parts)]
    if sum(m.file_size for m in members) > expansion_limit(path):
        raise _bomb(path)
    folder = PurePosixPath(relative).parent
    return [InputFile(path, *_split_suffix(str(folder / m.filename)), m.filename, archive) for m in members]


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
        named[name] = replace(file, name=name)
    return list(named.values())
