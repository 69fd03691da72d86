"""Ingest Wikipedia dumps."""

from collections.abc import Generator, Iterable, Iterator
from functools import cache, partial
from itertools import chain

import polars as pl

from altlexdb.errors import AltlexError
from altlexdb.execution import batched, run_tasks
from altlexdb.ingestion.text import ingest_documents
from altlexdb.progress import log
from altlexdb.readers.files import InputFile, Paths, StrPath, find_files, input_file
from altlexdb.readers.wikipedia import categories_of, category_key, read_articles, subcategories, title_key
from altlexdb.readers.wikipedia_dump import ARTICLE, CATEGORY, Page, read_pages
from altlexdb.records import Document
from altlexdb.store.connection import Database, reading
from altlexdb.store.rows import require_corpus

_TASK_BYTES = 2_000_000
_FAULTS_SHOWN = 10


def ingest_wikipedia(
    paths: Paths,
    corpus: str,
    *,
    lead_only: bool = False,
    titles: Iterable[str] | None = None,
    titles_file: StrPath | None = None,
    titles_from: str | None = None,
    categories: Iterable[str] | None = None,
    depth: int = 0,
    parse: bool = True,
    cluster: str | None = None,
    db: Database = None,
) -> pl.DataFrame:
    """Add the articles of MediaWiki XML dumps, as plain text, to a corpus.

    An article is kept if it passes every filter that is given: it is listed in `titles` or `titles_file`,
    the corpus `titles_from` has its title, and it is in one of `categories` or up to `depth` levels below.
    If a dump is cut short or a page is refused, all whole articles are stored before the error is raised.
    """
    files = find_files(paths, (".xml",))
    faults: list[str] = []
    pages = (page for page in _pages(files, faults) if page.namespace == ARTICLE)
    listed = _listed_titles(titles, titles_file)
    if listed is not None:
        pages = _with_titles(pages, listed)
    if titles_from is not None:
        pages = _with_titles(pages, _corpus_titles(titles_from, db))
    if depth < 0 or (depth and categories is None):
        raise AltlexError("a depth is 0 or more, and needs a category to start from")
    if categories is not None:
        pages = _in_categories(pages, files, _strings(categories), depth)

    documents = _documents(pages, lead_only, faults)
    first = next(documents, None)
    if first is None:
        raise AltlexError(_summary(faults) or "the dump has no article with text that passes the filters")
    loaded = ingest_documents(chain([first], documents), corpus, parse=parse, cluster=cluster, db=db)
    if missing := sorted((listed or set()) - set(map(title_key, loaded["name"]))):
        log.warning("listed titles that gave no article: %s, such as %s", len(missing), ", ".join(missing[:5]))
    if faults:
        raise AltlexError(f"{_summary(faults)}\nThe {loaded.height:,} whole articles were kept in {corpus!r}.")
    return loaded


def _pages(files: list[InputFile], faults: list[str]) -> Iterator[Page]:
    return chain.from_iterable(read_pages(file, faults) for file in files)


def _strings(names: Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _listed_titles(titles: Iterable[str] | None, titles_file: StrPath | None) -> set[str] | None:
    if titles is None and titles_file is None:
        return None
    lines = input_file(titles_file).lines() if titles_file else ()
    return set(map(title_key, chain(_strings(titles or ()), lines))) - {""}


def _corpus_titles(corpus: str, db: Database) -> set[str]:
    with reading(db) as con:
        require_corpus(con, corpus)
        rows = con.execute("select coalesce(title, name) from documents where corpus = ?", [corpus]).fetchall()
    return {title_key(title) for (title,) in rows}


def _with_titles(pages: Iterable[Page], titles: set[str]) -> Generator[Page, None, None]:
    return (page for page in pages if title_key(page.title) in titles)


def _in_categories(
    pages: Iterable[Page], files: list[InputFile], categories: list[str], depth: int
) -> Generator[Page, None, None]:
    if depth and not all(file.path.is_file() for file in files):
        raise AltlexError("finding subcategories reads the dump twice, so it must be a file and not a pipe")
    # Category pages come anywhere in a dump, so the tree takes a pass of its own.
    below = subcategories(_pages(files, []), categories, depth) if depth else set()

    @cache
    def wanted(prefixes: frozenset[str]) -> set[str]:
        return below | {category_key(category, prefixes) for category in categories}

    return (page for page in pages if categories_of(page) & wanted(page.wiki.names(CATEGORY)))


def _documents(pages: Iterable[Page], lead_only: bool, faults: list[str]) -> Iterator[Document]:
    tasks = batched(pages, lambda page: len(page.xml), _TASK_BYTES)
    for documents, refused in run_tasks(partial(read_articles, lead_only=lead_only), tasks):
        faults += refused
        yield from documents


def _summary(faults: list[str]) -> str:
    if len(faults) > _FAULTS_SHOWN:
        # The last one may say that the dump is cut short.
        faults = [*faults[: _FAULTS_SHOWN - 1], f"… and {len(faults) - _FAULTS_SHOWN:,} more …", faults[-1]]
    return "\n".join(faults)
