"""Remove comments, extension tags and HTML from wikitext, in one pass over it."""

import html
import re
import unicodedata

SILENT = (
    "ref|references|gallery|timeline|imagemap|score|graph|mapframe|maplink|hiero|table|pre|source"
    "|templatedata|includeonly|inputbox|categorytree|indicator|script|style|rt|rp"
)
FORMULAS = "math|chem|ce"
VERBATIM = "nowiki|syntaxhighlight"
BLOCKS = "blockquote|center|div|p|li|ul|ol|dl|dt|dd|hr|h[1-6]|poem|tr|td|th|caption"
INLINE = (
    "abbr|b|bdi|bdo|big|cite|code|data|del|dfn|em|font|i|ins|kbd|mark|noinclude|onlyinclude|q|rb"
    "|ruby|s|samp|section|small|span|strike|strong|sub|sup|templatestyles|time|tt|u|var|wbr"
)
TAG = re.compile(
    rf"<(?:!--|(?P<end>/?)(?:(?P<whole>{SILENT}|{FORMULAS}|{VERBATIM})|(?P<block>{BLOCKS})"
    rf"|(?P<line>br)|{INLINE})(?=[\s/>])(?P<attributes>[^<>]*)>|)",
    re.IGNORECASE,
)
END_TAGS = {name: re.compile(rf"</{name}\s*>", re.IGNORECASE) for name in f"{SILENT}|{FORMULAS}|{VERBATIM}".split("|")}
ESCAPES = {ord(character): f"&#{ord(character)};" for character in "<>[]{}|'=*:!_"}
SUPERSCRIPTS = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
EXPONENT = re.compile(r"<sup>([-−+]?\d+)</sup>")

TEX_STYLE = re.compile(r"\\(?:math[a-z]+|text[a-z]*|[a-z]+style|operatorname|left|right|rm|[,;! ])")
TEX_SYMBOLS = {
    "times": "×", "cdot": "·", "pm": "±", "le": "≤", "leq": "≤", "ge": "≥", "geq": "≥", "ne": "≠",
    "neq": "≠", "approx": "≈", "infty": "∞", "in": "∈", "to": "→", "ldots": "…", "dots": "…",
    "log": "log", "ln": "ln", "sin": "sin", "cos": "cos",
}  # fmt: skip
GREEK = {
    unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda"): letter
    for letter in "αβγδεζηθικλμνξπρστυφχψω"
}
TEX_SYMBOLS |= GREEK | {name.title(): letter.upper() for name, letter in GREEK.items()}


def literal(text: str) -> str:
    """Spell the characters of markup as entities, so that they stay text."""
    return text.translate(ESCAPES)


def superscript(digits: str) -> str:
    """Raised digits, since ten cubed must not read as 103."""
    return digits.translate(SUPERSCRIPTS)


def without_tags(wikitext: str) -> str:
    """The wikitext with no tag left, and with other angle brackets as entities."""
    text = EXPONENT.sub(lambda exponent: superscript(exponent[1]), wikitext)
    pieces: list[str] = []
    never_closed: set[str] = set()
    position = 0
    while tag := TAG.search(text, position):
        pieces.append(text[position : tag.start()])
        position = tag.end()
        name = (tag["whole"] or "").lower()
        if tag[0] == "<":
            pieces.append("&lt;")
        elif tag[0] == "<!--":
            end = text.find("-->", position)
            position = len(text) if end < 0 else end + 3
            if text[tag.start() - 1] == "\n" and text.startswith("\n", position):
                position += 1  # A comment on a line of its own does not end the paragraph.
        elif tag["block"] or tag["line"]:
            pieces.append("\n\n" if tag["block"] else " ")
        elif name and not (tag["end"] or tag["attributes"].endswith("/") or name in never_closed):
            if end_tag := END_TAGS[name].search(text, position):
                starts_line = not text[max(tag.start() - 4, 0) : tag.start()].split("\n")[-1].strip(": ")
                content = text[position : end_tag.start()]
                pieces.append(_shown(name, content, tag["attributes"], starts_line))
                position = end_tag.end()
            else:
                never_closed.add(name)
    return "".join(pieces) + text[position:]


def _shown(name: str, content: str, attributes: str, starts_line: bool) -> str:
    if name == "nowiki" or (name == "syntaxhighlight" and "inline" in attributes):
        return literal(content)
    if name in FORMULAS.split("|"):
        return _formula(content) or ("" if starts_line else "formula")
    return ""


def _formula(tex: str) -> str:
    """A formula as text, or nothing when it cannot be written on one line."""
    text = re.sub(r"\\([A-Za-z]+)", lambda word: TEX_SYMBOLS.get(word[1], word[0]), tex)
    text = TEX_STYLE.sub("", html.unescape(text)).replace("{", "").replace("}", "")
    return "" if "\\" in text else literal(" ".join(text.split()))
