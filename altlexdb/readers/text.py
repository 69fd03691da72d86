"""Documents from text files and from tables with a `text` column."""

import hashlib
from collections.abc import Iterator
from pathlib import PurePosixPath

from altlexdb.errors import AltlexError
from altlexdb.readers.files import InputFile, Paths, find_files
from altlexdb.readers.tables import TABLE_SUFFIXES, read_rows
from altlexdb.records import MAX_DOCUMENT_CHARACTERS, Document

_TEXT_SUFFIXES = (".txt", ".text", ".md", "")
_OTHER_FORMATS = {
    ".json": "save it as JSONL, one object a line, or use `ingest corenlp`",
    ".conllu": "use `ingest conllu`",
    **dict.fromkeys([".xlsx", ".xls", ".ods"], "save the sheet as CSV (UTF-8)"),
    **dict.fromkeys([".pdf", ".docx", ".doc", ".odt", ".rtf"], "save it as plain text (UTF-8)"),
    **dict.fromkeys([".tar", ".tgz", ".7z"], "unpack it, or pack it as a zip file"),
}


def read_texts(paths: Paths, language: str = "en", tokenized: bool = False) -> Iterator[Document]:
    for file in find_files(paths, (*_TEXT_SUFFIXES, *TABLE_SUFFIXES)):
        if file.suffix in _OTHER_FORMATS:
            raise AltlexError(f"{file}: not plain text or a table that can be read; {_OTHER_FORMATS[file.suffix]}")
        for document in _table(file) if file.suffix in TABLE_SUFFIXES else _plain(file):
            document.language, document.tokenized = language, tokenized
            yield document


def _plain(file: InputFile) -> Iterator[Document]:
    text = file.read(MAX_DOCUMENT_CHARACTERS)
    if not text.strip():
        return
    if file.is_stdin:
        # Named by content, so that one piped text never replaces another.
        name = "stdin-" + hashlib.sha256(" ".join(text.split()).encode()).hexdigest()[:8]
        yield Document(name, text, name, where=str(file))
    else:
        yield Document(file.name, text, PurePosixPath(file.name).name, where=str(file), origin=file.origin)


def _table(file: InputFile) -> Iterator[Document]:
    origin = file.origin
    for row, (line, (text, name, title)) in enumerate(read_rows(file, ["text"], ["name", "title"]), 1):
        where = f"{file}, line {line}"
        name, title = (name or "").strip(), (title or "").strip()
        if name or title:
            yield Document(name or title, text or "", title or name, where=where)
        else:
            yield Document(f"{file.name}:{row}", text or "", where=where, origin=origin, origin_row=row)
