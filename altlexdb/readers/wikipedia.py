"""Choose articles from a dump's pages, and turn them into documents."""

import html
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from xml.etree import ElementTree

from altlexdb.readers.wikipedia_dump import CATEGORY, FILE, Page
from altlexdb.readers.wikitext import WikitextTooComplexError, plain_text
from altlexdb.records import Document

_REDIRECT = re.compile(r"\s*[#＃](redirect|転送|リダイレクト)\s*:?\s*\[\[", re.IGNORECASE)
_INERT = re.compile(r"&lt;!--.*?(?:--&gt;|\Z)|&lt;nowiki&gt;.*?(?:&lt;/nowiki&gt;|\Z)", re.S)


def title_key(title: str) -> str:
    """A title as MediaWiki compares it: underscores are spaces, and the first letter's case is ignored."""
    title = " ".join(title.replace("_", " ").split())
    return title[:1].upper() + title[1:]


def category_key(category: str, prefixes: Iterable[str]) -> str:
    """A category's name, given with or without the wiki's word for Category."""
    prefix, colon, name = category.partition(":")
    return title_key(name if colon and prefix.strip().lower() in prefixes else category)


def categories_of(page: Page) -> set[str]:
    """The categories that a page's own text links to."""
    links = _category_link(page.wiki.names(CATEGORY))
    text = page.xml[page.xml.rfind(b"<text") :].decode(errors="replace")
    return {title_key(html.unescape(name)) for name in links.findall(_INERT.sub("", text))}


@cache
def _category_link(prefixes: frozenset[str]) -> re.Pattern[str]:
    return re.compile(rf"\[\[ *(?i:{'|'.join(map(re.escape, prefixes))}) *:([^\[\]|\n]*+)")


def subcategories(pages: Iterable[Page], categories: Iterable[str], depth: int) -> set[str]:
    """The categories up to `depth` levels below the given ones. The category graph has cycles."""
    children: defaultdict[str, list[str]] = defaultdict(list)
    prefixes = {"category"}
    for page in pages:
        if page.namespace == CATEGORY:
            prefixes |= page.wiki.names(CATEGORY)
            for parent in categories_of(page):
                children[parent].append(category_key(page.title, prefixes))
    level = {category_key(category, prefixes) for category in categories}
    found: set[str] = set()
    for _ in range(min(depth, len(children))):
        level = {child for parent in level for child in children.get(parent, ())} - found
        found |= level
    return found


def read_articles(pages: list[Page], lead_only: bool) -> tuple[list[Document], list[str]]:
    """Runs on a worker. Returns the articles that have prose, and why any page was refused."""
    documents, faults = [], []
    for page in pages:
        where = f"{page.wiki.file}, line {page.line}"
        try:
            revisions = ElementTree.fromstring(page.xml).findall("revision")
            wikitext = revisions[-1].findtext("text", "") if revisions else ""
            if _REDIRECT.match(wikitext):
                continue
            text = plain_text(wikitext, lead_only=lead_only, hidden_namespaces=page.wiki.names(FILE, CATEGORY))
        except ElementTree.ParseError as error:
            line, cause = page.line + error.position[0] - 1, str(error).partition(":")[0]
            faults.append(f"{page.wiki.file}, line {line}: skipped {page.title!r}: its XML is broken: {cause}")
        except WikitextTooComplexError as error:
            faults.append(f"{where}: skipped {page.title!r}: {error}")
        else:
            if text:
                documents.append(Document(page.title, text, page.title, page.wiki.language, where=where))
    return documents, faults
