"""Stream the pages of a MediaWiki XML export.

Text in a dump is escaped, so `<page>` can only be a tag. Pages are cut out as bytes, and only
those that a filter keeps reach the XML parser.
"""

import html
import re
from collections.abc import Generator, Iterator
from contextlib import closing
from typing import NamedTuple

from altlexdb.errors import AltlexError
from altlexdb.execution import core_count
from altlexdb.progress import progress
from altlexdb.readers.files import InputFile

ARTICLE, FILE, CATEGORY = 0, 6, 14
# MediaWiki stops a revision at 2 MB, and escaping can make that several times longer.
MAX_PAGE_BYTES = 32_000_000
_CHUNK_BYTES = 1 << 20

_ROOT = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:<\?.*?\?>\s*|<!--.*?-->\s*)*+<mediawiki\b([^>]*)>", re.S)
_LANGUAGE = re.compile(rb"""xml:lang=["']([a-z]+)""")
_NAMESPACE = re.compile(rb"""<namespace key=["'](-?\d+)["'][^>]*(?<!/)>([^<]+)<""")
_HEAD = re.compile(rb"<page>\s*<title>([^<]*)</title>\s*(?:<ns>(-?\d+)</ns>)?\s*(?:<id>\d*</id>)?\s*(<redirect\b)?")


class Wiki(NamedTuple):
    """What a dump says about itself."""

    file: str
    language: str
    namespaces: dict[str, int]

    def names(self, *namespaces: int) -> frozenset[str]:
        return frozenset(name for name, number in self.namespaces.items() if number in namespaces)


class Page(NamedTuple):
    wiki: Wiki
    line: int
    title: str
    namespace: int
    xml: bytes


def read_pages(file: InputFile, faults: list[str]) -> Iterator[Page]:
    """Every whole page but the redirects. Damage is added to `faults`, so the pages before it are kept."""
    wiki, rest, line = None, b"", 1
    try:
        with closing(_chunks(file)) as chunks, progress(f"scanning {file.path.name}", unit="MB") as bar:
            for chunk in chunks:
                bar.update(len(chunk) // _CHUNK_BYTES)
                *pieces, rest = (rest + chunk).split(b"</page>")
                if wiki is None and (pieces or len(rest) > _CHUNK_BYTES):
                    wiki = _read_header(file, pieces[0] if pieces else rest)
                for piece in pieces:
                    assert wiki
                    if page := _page(wiki, piece, line, faults):
                        yield page
                    line += piece.count(b"\n")
                if len(rest) > MAX_PAGE_BYTES:
                    raise AltlexError(
                        f"{file}, line {line}: a page is over the limit of {MAX_PAGE_BYTES:,} bytes. "
                        "Use a pages-articles dump, which has no history"
                    )
        if wiki is None:
            _read_header(file, rest)
        if b"</mediawiki>" not in rest or b"<page>" in rest:
            last_line = line + rest.rstrip().count(b"\n")
            faults.append(f"{file}, line {last_line}: the dump is cut short (no </mediawiki>); download it again")
    except EOFError as error:
        last_line = line + rest.count(b"\n")
        faults.append(f"{file}, line {last_line}: the dump is cut short or damaged ({error}); download it again")
    except AltlexError as error:
        faults.append(str(error))


def _read_header(file: InputFile, start: bytes) -> Wiki:
    root = _ROOT.match(start)
    if not root:
        cause = "it is not UTF-8 text" if b"\0" in start[:200] else "it does not start with <mediawiki>"
        raise AltlexError(f"{file}, line 1: this is not a MediaWiki XML dump: {cause if start else 'it is empty'}")
    language = match[1].decode() if (match := _LANGUAGE.search(root[1])) else "en"
    namespaces = {name.decode(errors="replace").lower(): int(key) for key, name in _NAMESPACE.findall(start)}
    return Wiki(str(file), language.replace("simple", "en"), {"file": FILE, "category": CATEGORY} | namespaces)


def _page(wiki: Wiki, piece: bytes, line: int, faults: list[str]) -> Page | None:
    # A piece has several starts where a page lost its end, as in a download that was resumed wrongly.
    first, start = max(piece.find(b"<page>"), 0), max(piece.rfind(b"<page>"), 0)
    line += piece.count(b"\n", 0, first)
    head = _HEAD.match(piece, start)
    if first != start or not head:
        faults.append(f"{wiki.file}, line {line}: a page lacks its {'end' if head else 'title'}")
        line += piece.count(b"\n", first, start)
    if not head or head[3]:
        return None
    title = html.unescape(head[1].decode(errors="replace"))
    # Exports before version 0.6 give the namespace only as the title's prefix.
    prefix = title[: max(title.find(":"), 0)]
    namespace = int(head[2]) if head[2] else wiki.namespaces.get(prefix.lower(), ARTICLE)
    return Page(wiki, line, title, namespace, piece[start:] + b"</page>")


def _chunks(file: InputFile) -> Generator[bytes, None, None]:
    if file.path.suffix.lower() == ".bz2":
        yield from _bzip2_chunks(file)
        return
    with file.open() as stream:
        # Unlike read, read1 hands over what it has before it meets the end of a broken file.
        yield from iter(lambda: stream.read1(_CHUNK_BYTES), b"")  # type: ignore[attr-defined]


def _bzip2_chunks(file: InputFile) -> Generator[bytes, None, None]:
    """Blocks are decoded on every core, in one stream or in many."""
    from indexed_bzip2 import IndexedBzip2FileRaw

    with file.path.open("rb") as start:
        if start.read(3) != b"BZh":
            raise AltlexError(f"{file}: this is not a bzip2 file")
    # Only the threaded decoder can go back after a failure.
    with IndexedBzip2FileRaw(str(file.path), parallelization=max(core_count(), 2)) as stream:
        position, size, failure = 0, _CHUNK_BYTES, None
        while size:
            try:
                stream.seek(position)
                chunk = stream.read(size)
            except (RuntimeError, ValueError) as error:
                # A read that reaches a broken block returns nothing, so close in on that block.
                size, failure = size // 2, error
                continue
            if not chunk:
                break
            position += len(chunk)
            yield chunk
    if failure:
        raise EOFError(f"bzip2: {failure}")
