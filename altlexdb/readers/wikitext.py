"""Turn one article's wikitext into plain prose, a blank line between paragraphs.

As in MediaWiki, comments and extension tags go first, then templates and links, then lines.
mwparserfromhell reads the nested markup. We walk its tokens because building its tree
takes seven times as long as finding them.
"""

import html
import re
from dataclasses import dataclass, field

from mwparserfromhell.parser import tokens
from mwparserfromhell.parser._tokenizer import CTokenizer

from altlexdb.readers.wikitext_tags import literal, without_tags
from altlexdb.readers.wikitext_templates import template_words

MAX_NESTING = 30
MAX_UNCLOSED = 40

FILE_AND_CATEGORY = frozenset({"file", "image", "category"})
LANGUAGE_CODE = re.compile(r"[a-z]{2,3}(-[a-z-]+)?|simple")
SISTER_PROJECTS = {"doi", "hdl", "mw", "rfc", "voy", "wmf", "wp"}
BACK_MATTER = re.compile(
    r"references?|(foot)?notes( and references)?|citations|sources|bibliography|see also"
    r"|further reading|external links?|other websites|related pages|works cited"
    r"|脚注|注釈|出典|参考文献|関連項目|関連文献|外部リンク",
    re.IGNORECASE,
)

HEADING = re.compile(r"\n(=[^\n]*=)[ \t]*(?=\n)")
LIST_LINE = re.compile(r"\n[*#][^\n]*")
TABLE_EDGE = re.compile(r"\n[ \t:]*(?:(\{\|)|\|\}(?!\}))")
PLAIN_LINK = re.compile(r"\[\[(?:[^\[\]{}|:\n]*+\|)?([^\[\]{}|:=\n]++)\]\]")
EXTERNAL_LINK = re.compile(r"\[(?:(?:https?|ftp):)?//[^\s\[\]]*+ ?((?:[^\[\]\n]|\[\[[^\[\]]*\]\])*+)\]")
ARGUMENT_BRACES = re.compile(r"\{\{\{+")
BRACKETS = re.compile(r"\{\{|\}\}|\[\[|\]\]")
ENTITY = re.compile(r"&#?\w{1,10};")
LEFTOVER = re.compile(r"\{\{+|\}\}+|\[\[+|\]\]+|__[A-Z]+__|''+")

# Hiding these leaves the parser only templates and links. It takes quadratic time or worse over tables,
# headings and addresses that are never closed, and entities must wait so that they are not taken for markup.
MASKS = [("\n", "\x01"), ("&", "\x02"), (":", "\x03"), ("/", "\x04")]

# Removing a pronunciation or a footnote leaves its punctuation behind.
REPAIRS = [
    (re.compile(r"\t|\xa0|&nbsp;|&thinsp;|&#160;"), " "),
    (re.compile(r"  +"), " "),
    (re.compile(r"\([ ,;:]+"), "("),
    (re.compile(r"（[ ,;:、，；]+"), "（"),
    (re.compile(r" (?=[,;)]|\.(?:\s|$))"), ""),
    (re.compile(r"[,;、](?=[,;)）、]|\.\s)"), ""),
    (re.compile(r" \(\)"), ""),
    (re.compile(r"（）|\(\)(?<=[^ -~]..)"), ""),
]


class WikitextTooComplexError(ValueError):
    """The markup is past a limit that keeps parsing quick."""


@dataclass(slots=True)
class _Open:
    """A template or link whose end has not been reached: its parts between pipes, so far."""

    parts: list[str] = field(default_factory=lambda: [""])
    named: dict[int, str] = field(default_factory=dict)


def plain_text(wikitext: str, *, lead_only: bool = False, hidden_namespaces: frozenset[str] = frozenset()) -> str:
    """The prose of an article. `hidden_namespaces` are the wiki's own words for File and Category."""
    text = without_tags(f"\n{wikitext}\n")
    sections = HEADING.split(text, maxsplit=1 if lead_only else 0)
    bodies = [sections[0]]
    if not lead_only:
        for heading, body in zip(sections[1::2], sections[2::2], strict=True):
            is_back_matter = BACK_MATTER.fullmatch(heading.strip("= "))
            bodies.append(_without_lists(body) if is_back_matter else body)
    text = "\n".join(map(_without_tables, bodies))
    # Links that hold no other markup are most of the tokens, and need no parser.
    text = PLAIN_LINK.sub(_first_group, text)
    text = EXTERNAL_LINK.sub(_first_group, text)
    text = ARGUMENT_BRACES.sub("{{", text)
    _check_nesting(text)
    text = _paragraphs(_expand(text, FILE_AND_CATEGORY | hidden_namespaces))
    for pattern, replacement in REPAIRS:
        text = pattern.sub(replacement, text)
    return ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def _first_group(match: re.Match[str]) -> str:
    return match[1]


def _without_lists(section: str) -> str:
    """Drop list items, except those that open or close markup for other lines."""
    return LIST_LINE.sub(lambda line: "" if line[0].count("{{") == line[0].count("}}") else line[0], section)


def _without_tables(section: str) -> str:
    """Drop closed tables. The rows of one that a template closes are dropped line by line later."""
    opened: list[int] = []
    pieces: list[str] = []
    position = 0
    for edge in TABLE_EDGE.finditer(section):
        pieces.append(section[position : edge.start()])
        position = edge.start()
        if edge[1]:
            opened.append(len(pieces))
        elif opened:
            pieces[opened.pop() :] = ["\n\n"]
            position = edge.end()
    return "".join(pieces) + section[position:]


def _check_nesting(text: str) -> None:
    """The parser rereads the text for each bracket that is never closed."""
    opened: list[str] = []
    mismatched = 0
    for bracket in BRACKETS.findall(text):
        if bracket in ("{{", "[["):
            opened.append("}}" if bracket == "{{" else "]]")
        elif bracket in opened:
            while opened.pop() != bracket:
                mismatched += 1
        if len(opened) > MAX_NESTING:
            raise WikitextTooComplexError(f"templates and links nest over {MAX_NESTING} deep")
        if mismatched > MAX_UNCLOSED:
            raise WikitextTooComplexError(f"over {MAX_UNCLOSED} templates and links are not closed")


def _expand(text: str, hidden_namespaces: frozenset[str]) -> str:
    """Replace each template and link with the words that it shows."""
    stack = [_Open()]
    finished: list[str] = []
    for character, mask in MASKS:
        text = text.replace(character, mask)
    for token in CTokenizer().tokenize(text, 0, True):
        kind, current = type(token), stack[-1]
        if kind is tokens.Text:
            current.parts[-1] += _unmasked(token["text"])
        elif kind is tokens.TemplateParamSeparator or kind is tokens.WikilinkSeparator:
            current.parts.append("")
        elif kind is tokens.TemplateParamEquals:
            current.named[len(current.parts) - 1] = current.parts[-1].strip()
            current.parts[-1] = ""
        elif kind is tokens.TemplateOpen or kind is tokens.WikilinkOpen:
            if len(stack) == 1:
                # Adding to one ever longer string would be quadratic. A template needs only what precedes it.
                finished.append(current.parts[0][:-2])
                current.parts[0] = current.parts[0][-2:]
            stack.append(_Open())
        elif kind is tokens.TemplateClose:
            stack.pop()
            stack[-1].parts[-1] += _template(current, preceding=stack[-1].parts[-1][-2:])
        elif kind is tokens.WikilinkClose:
            stack.pop()
            stack[-1].parts[-1] += _link(current.parts, hidden_namespaces)
    return "".join(finished) + stack[0].parts[0]


def _unmasked(text: str) -> str:
    for character, mask in MASKS:
        text = text.replace(mask, character)
    return text


def _template(template: _Open, preceding: str) -> str:
    numbered = enumerate(template.parts[1:], 1)
    positional = [part for index, part in numbered if index not in template.named]
    named = {name: template.parts[index].strip() for index, name in template.named.items()}
    return template_words(template.parts[0], positional, named, preceding)


def _link(parts: list[str], hidden_namespaces: frozenset[str]) -> str:
    target, label = parts[0].strip(), "".join(parts[1:])
    prefix, colon, _ = target.partition(":")
    if colon and prefix.strip().lower() in hidden_namespaces:
        return ""
    if colon and not label and LANGUAGE_CODE.fullmatch(prefix) and prefix not in SISTER_PROJECTS:
        return ""
    return label or target.lstrip(":")


def _paragraphs(text: str) -> str:
    """Join wrapped lines. A list item is a paragraph of its own."""
    paragraphs: list[list[str]] = [[]]
    for line in LEFTOVER.sub(_without_markup, text).split("\n"):
        line = line.strip()
        if not line or line.startswith(("|", "!", "{|", "----")):
            paragraphs.append([])
        elif line[0] in "*#:;":
            paragraphs += [[line.lstrip("*#:; ")], []]
        else:
            paragraphs[-1].append(line)
    joined = (" ".join(lines) for lines in paragraphs if lines)
    return "\n\n".join(paragraph for paragraph in joined if any(map(str.isalpha, paragraph)))


def _without_markup(match: re.Match[str]) -> str:
    """Four apostrophes are one apostrophe and bold type."""
    return literal("'") if match[0] == "''''" else ""
