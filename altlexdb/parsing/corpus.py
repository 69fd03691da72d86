"""Parse a corpus's unparsed documents on every core, committing as it goes."""

import importlib
import re
import threading
import time
from collections.abc import Collection, Iterator
from types import ModuleType
from typing import NamedTuple

import polars as pl

from altlexdb.errors import AltlexError
from altlexdb.execution import batched, run_tasks
from altlexdb.progress import log, progress
from altlexdb.records import Parse, Sentence, Token
from altlexdb.store.connection import PATIENT_WAIT, Database, reading, writing
from altlexdb.store.parses import ParsedText, Parses, frame_parses, store_parses
from altlexdb.store.rows import require_corpus

# Each module has `prepare()` and `parse_paragraphs(paragraphs)`.
PARSERS = {
    "en": "altlexdb.parsing.english",
    "ja": "altlexdb.parsing.japanese",
}

# A longer paragraph is cut at a sentence's end, or else at a space. So no sentence is longer either.
MAX_PARAGRAPH_CHARACTERS = 10_000
_TASK_CHARACTERS = 20_000
_PAGE_CHARACTERS = 8_000_000
_COMMIT_SECONDS = 5
_COMMIT_TOKENS = 1_000_000

# A Dask worker may run tasks on several threads, but they share one pipeline and its caches.
_PIPELINE_LOCK = threading.Lock()

_BLANK_LINE = re.compile(r"\r?\n[^\S\n]*\n|\r\r")
_CUTS = [
    re.compile(cut, re.S) for cut in (r".*[.!?。][^\S\r\n]*+(?:\r\n?|\n)", r".*(?:[.!?]\s+(?=[A-Z\"“])|。)", r".*\s")
]


class Paragraph(NamedTuple):
    document_id: int
    language: str
    tokenized: bool
    offset: int
    text: str
    ends_document: bool


def require_parser(language: str) -> ModuleType:
    if language not in PARSERS:
        raise AltlexError(f"there is no parser for the language {language!r}; choose from {', '.join(PARSERS)}")
    return importlib.import_module(PARSERS[language])


def parse(
    corpus: str, *, document_ids: Collection[int] | None = None, cluster: str | None = None, db: Database = None
) -> pl.DataFrame:
    """Parse the documents, or just the listed ones, that are not parsed yet. Returns how much that was."""
    with reading(db) as con:
        require_corpus(con, corpus)
        waiting = con.sql(
            "select document_id, language, strlen(text) + 1 as size from documents "
            "where corpus = ? and parser is null order by document_id",
            params=[corpus],
        ).pl()
    if document_ids is not None:
        waiting = waiting.filter(pl.col("document_id").is_in(list(document_ids)))
    for language in waiting["language"].unique():
        require_parser(language).prepare()
    sentences = 0
    with progress("parsing", waiting.height) as bar:
        pending: list[Parses] = []
        tokens, committed_at = 0, time.monotonic()
        for parses, finished, whole in run_tasks(parse_task, _tasks(waiting, db), cluster):
            pending.append(parses)
            tokens += parses.tokens.height
            bar.update(finished)
            if whole and (tokens > _COMMIT_TOKENS or time.monotonic() - committed_at > _COMMIT_SECONDS):
                sentences += _commit(pending, db)
                pending, tokens, committed_at = [], 0, time.monotonic()
        if pending:
            sentences += _commit(pending, db)
    if waiting.height:
        log.info("%s: sentences parsed %s", corpus, f"{sentences:,}")
    return pl.DataFrame({"corpus": corpus, "documents": waiting.height, "sentences": sentences})


def parse_task(paragraphs: list[Paragraph]) -> tuple[Parses, int, bool]:
    """Runs on a worker. Also returns how many documents it finished, and whether it left none half done."""
    from threadpoolctl import threadpool_limits

    parses: dict[tuple[str, str, bool], Parse] = {}
    with _PIPELINE_LOCK, threadpool_limits(1, "blas"):
        for language in {paragraph.language for paragraph in paragraphs}:
            # The two sides of a pair are often the same, and are parsed once.
            texts = list(dict.fromkeys((p.text, p.tokenized) for p in paragraphs if p.language == language))
            parsed = require_parser(language).parse_paragraphs(texts)
            parses |= {(language, *text): parse for text, parse in zip(texts, parsed, strict=True)}
    parts = []
    for p in paragraphs:
        parse = parses[p.language, p.text, p.tokenized]
        sentences = [_shift(sentence, p.offset) for sentence in parse.sentences] if p.offset else parse.sentences
        parts.append(ParsedText(p.document_id, p.text, p.offset, parse.parser, parse.scheme, sentences))
    return frame_parses(parts), sum(p.ends_document for p in paragraphs), paragraphs[-1].ends_document


def split_paragraphs(text: str) -> Iterator[tuple[int, str]]:
    """Each stretch between blank lines, stripped and within the length limit, with its offset."""
    start = 0
    for end in [*(match.start() for match in _BLANK_LINE.finditer(text)), len(text)]:
        while start < end:
            # A CRLF counts once, so that line ends do not move the cuts.
            stop, counted = start + MAX_PARAGRAPH_CHARACTERS, start
            while stop < end and (pairs := text.count("\r\n", counted, stop + 1)):
                stop, counted = stop + pairs, stop
            stop = min(stop, end)
            if stop < end:
                stop = next((match.end() for cut in _CUTS if (match := cut.match(text, start, stop))), stop)
            part = text[start:stop].lstrip()
            if part:
                yield stop - len(part), part.rstrip()
            start = stop


def _shift(sentence: Sentence, offset: int) -> Sentence:
    return Sentence([Token(token[0] + offset, token[1] + offset, *token[2:]) for token in sentence.tokens])


def _tasks(waiting: pl.DataFrame, db: Database) -> Iterator[list[Paragraph]]:
    """Short documents share a task. A long one is spread over several, so that a book uses every core."""
    for page in waiting.with_columns(page=pl.col("size").cum_sum() // _PAGE_CHARACTERS).partition_by("page"):
        with reading(db, PATIENT_WAIT) as con:
            con.register("page", page)
            rows = con.execute(
                "select document_id, language, tokenized, text from documents "
                "semi join page using (document_id) where parser is null order by document_id"
            ).fetchall()
        for group in batched(rows, lambda row: len(row[3]) + 1, _TASK_CHARACTERS):
            paragraphs = []
            for document_id, language, tokenized, text in group:
                parts = list(split_paragraphs(text)) or [(0, "")]
                paragraphs += [Paragraph(document_id, language, tokenized, *part, part is parts[-1]) for part in parts]
            yield from batched(paragraphs, lambda paragraph: len(paragraph.text), 2 * _TASK_CHARACTERS)


def _commit(batches: list[Parses], db: Database) -> int:
    with writing(db, PATIENT_WAIT) as con:
        return store_parses(con, batches)
