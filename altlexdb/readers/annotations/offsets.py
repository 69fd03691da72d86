"""Turn the offsets that a tool wrote into code points of the stored text, or refuse with the cause."""

import html
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from altlexdb.errors import AltlexError
from altlexdb.progress import log
from altlexdb.readers.annotations.records import Pieces, Span, Work

Counting = frozenset[str]


class Quirk(NamedTuple):
    """Stretches of text that a tool counts as more or fewer than their code points."""

    pattern: re.Pattern[str]
    width: Callable[[str], int]
    meaning: str


QUIRKS = {
    "utf16": Quirk(re.compile("[\U00010000-\U0010ffff]"), lambda _: 2, "an emoji as two UTF-16 units"),
    "lf": Quirk(re.compile("\r\n"), lambda _: 1, "a CRLF line end as one character"),
    "crlf": Quirk(re.compile("\n(?<!\r\n)"), lambda _: 2, "an LF line end as two characters"),
    "html": Quirk(re.compile(r"&#?\w{1,32};"), lambda entity: len(html.unescape(entity)), "&amp; as one character"),
    "bom": Quirk(re.compile(r"\A"), lambda _: 1, "a byte-order mark"),
}


def parse_counting(offsets: str) -> Counting:
    """The value of --offsets, such as code-points or utf16+lf."""
    names = frozenset(offsets.lower().replace("utf-16", "utf16").split("+")) - {"code-points"}
    if names - QUIRKS.keys():
        raise AltlexError(f"--offsets takes code-points, or any of {', '.join(QUIRKS)} joined by +; not {offsets!r}")
    return names


def whole_number(value: object, where: str) -> int:
    """An offset from a cell or a JSON value. Spreadsheets write 12 as 12.0."""
    if match := re.fullmatch(r"\s*(-?[0-9]{1,12})(?:[.,]0{1,2}|\.0{4,})?\s*", str(value)):
        return int(match[1])
    raise AltlexError(f"{where}: an offset must be a whole number, not {str(value)[:40]!r}")


def settle_offsets(works: Sequence[Work], texts: Mapping[str, str], counting: Counting | None = None) -> None:
    """Rewrite every span's pieces as code points of its document's text.

    Where spans repeat their words, the words decide how the offsets were counted. Elsewhere the
    format's own way holds, unless the spans plainly fit another. `counting` overrules both.
    """
    recounted: Counter[Counting] = Counter()
    unquoted: list[tuple[Work, list[Span]]] = []
    for work in works:
        if not work.spans:
            continue
        text, usual = texts[work.document], work.counting if counting is None else counting
        written = work.spans
        work.spans = _recount(written, text, usual)
        if not all(_slice(text, span.pieces) == span.quote is not None for span in work.spans):
            found, work.spans = _verify(work, written, text, usual, search=counting is None)
            recounted[found] += found != usual
            if counting is None and all(span.quote is None for span in written):
                unquoted.append((work, written))
    _refuse_better_fit(unquoted, texts)
    for found, count in (+recounted).items():
        log.warning("offsets converted in %s assignments: the quoted words show that they count %s", count, _say(found))


def _verify(work: Work, written: list[Span], text: str, usual: Counting, search: bool) -> tuple[Counting, list[Span]]:
    """The way of counting under which every span lies in the text and has its quoted words, and those spans."""
    if all(span.quote is None and _slice(text, span.pieces) is not None for span in work.spans):
        return usual, work.spans
    countings = [usual, *(_other_countings(text, usual) if search else ())]
    readings = [(counting, _recount(written, text, counting)) for counting in countings]
    quoted = any(span.quote is not None for span in written)
    for same in (str.__eq__, _same_words):
        fits = [(c, spans) for c, spans in readings if all(_fits(text, span, same) for span in spans)]
        if fits and (fits[0][0] == usual or (quoted and all(spans == fits[0][1] for _, spans in fits))):
            return fits[0]
    # The reading that most spans fit is the likeliest, so its first misfit is the line to mend.
    _, best = max(readings[: None if quoted else 1], key=lambda r: sum(_fits(text, s, _same_words) for s in r[1]))
    advice = f". They fit if they count {_say(fits[0][0])}: if so, add {_option(fits[0][0])}" if fits else ""
    for span, read in zip(written, best, strict=True):
        if not _fits(text, read, _same_words):
            raise AltlexError(f"{work.where(span)}: {_fault(work, span, read, text)}{advice}")
    raise AltlexError(f"{work.where(written[0])}: the offsets fit the text in more than one way{advice}")


def _fault(work: Work, span: Span, read: Span, text: str) -> str:
    offsets = ";".join(f"{start}-{end}" for start, end in span.pieces)
    if any(start >= end for start, end in span.pieces):
        return f"the span {offsets} must start before it ends"
    found = _slice(text, read.pieces)
    if found is not None:
        return f"the offsets {offsets} of {work.document!r} hold {found[:60]!r}, not {(span.quote or '')[:60]!r}"
    if any(-1 in piece for piece in read.pieces) and all(start >= 0 for start, _ in span.pieces):
        return f"the span {offsets} cuts a character of {work.document!r} in two"
    return f"the span {offsets} lies outside the text of {work.document!r}, which has {len(text):,} characters"


def _refuse_better_fit(unquoted: Sequence[tuple[Work, list[Span]]], texts: Mapping[str, str]) -> None:
    """Spans that mostly cut words, but would not if counted another way, are probably shifted."""
    moved: dict[Counting, list[tuple[Work, Span, bool, bool]]] = {}
    for work, written in unquoted:
        text = texts[work.document]
        if text.isascii() and not any(_ragged(text, span) for span in work.spans):
            continue
        for counting in _other_countings(text, work.counting):
            # Only quoted words can show that a text has lost its CRs.
            if "crlf" not in counting:
                moved.setdefault(counting, []).extend(
                    (work, span, _ragged(text, span), _ragged(text, other))
                    for span, other in zip(work.spans, _recount(written, text, counting), strict=True)
                    if span != other
                )
    for counting, spans in moved.items():
        ragged = [(work, span) for work, span, is_ragged, _ in spans if is_ragged]
        if 2 * len(ragged) > len(spans) and 3 * sum(still for *_, still in spans) < len(ragged):
            work, span = ragged[0]
            raise AltlexError(
                f"{work.where(span)}: the offsets look shifted: they give "
                f"{(_slice(texts[work.document], span.pieces) or '')[:60]!r}, but whole words if they count "
                f"{_say(counting)}. Add {_option(counting)} to read them so, or {_option(work.counting)} to keep them"
            )


def _ragged(text: str, span: Span) -> bool:
    if _slice(text, span.pieces) is None:
        return True
    start, end = span.pieces[0][0], span.pieces[-1][1]
    inside_word = any(0 < at < len(text) and text[at - 1 : at + 1].isalnum() for at in (start, end))
    return inside_word or text[start].isspace() or text[end - 1].isspace()


def _slice(text: str, pieces: Pieces) -> str | None:
    """The pieces' words joined by spaces, or None unless each is a stretch of the text."""
    if len(pieces) == 1:
        start, end = pieces[0]
        return text[start:end] if 0 <= start < end <= len(text) else None
    parts = [_slice(text, (piece,)) for piece in pieces]
    return None if None in parts else " ".join(filter(None, parts))


def _fits(text: str, span: Span, same: Callable[[str, str], bool]) -> bool:
    found = _slice(text, span.pieces)
    return found is not None and (span.quote is None or same(found, span.quote))


def _same_words(found: str, quote: str) -> bool:
    """Tools trim the quote, or write its line breaks as spaces or as \\n, and spreadsheets guard it with '."""
    found, quote = ("".join(words.replace("\\n", "").split()).lstrip("'") for words in (found, quote))
    return found == quote


def _other_countings(text: str, usual: Counting) -> Iterator[Counting]:
    """The ways of counting that could make a difference to this text, those nearest to the usual one first."""
    possible = [name for name in _quirks_in(text) if name != "bom" or name in usual]
    for size in range(1, len(possible) + 1):
        for changed in combinations(possible, size):
            yield usual ^ frozenset(changed)


@lru_cache(maxsize=64)
def _quirks_in(text: str) -> list[str]:
    return [name for name, quirk in QUIRKS.items() if quirk.pattern.search(text)]


def _recount(spans: list[Span], text: str, counting: Counting) -> list[Span]:
    """The spans in code points. An offset inside what the tool counts as several units becomes -1."""
    if not counting or not (stretches := _stretches(text, counting)):
        return spans

    def convert(offset: int) -> int:
        before = bisect_right(stretches, offset, key=lambda stretch: stretch[0])
        if not before:
            return offset
        counted_start, counted_end, start, end = stretches[before - 1]
        if offset >= counted_end:
            return end + offset - counted_end
        return start if offset == counted_start or text[start : start + 1] == "\n" else -1

    return [span._replace(pieces=tuple((convert(a), convert(b)) for a, b in span.pieces)) for span in spans]


@lru_cache(maxsize=64)
def _stretches(text: str, counting: Counting) -> list[tuple[int, int, int, int]]:
    """Each quirky stretch's start and end as the tool counts them, and then in code points."""
    found = sorted(
        (*m.span(), QUIRKS[name].width(m[0])) for name in counting for m in QUIRKS[name].pattern.finditer(text)
    )
    stretches, drift = [], 0
    for start, end, width in found:
        stretches.append((start + drift, start + drift + width, start, end))
        drift += width - (end - start)
    return stretches


def _say(counting: Counting) -> str:
    return " and ".join(QUIRKS[name].meaning for name in QUIRKS if name in counting) or "plain code points"


def _option(counting: Counting) -> str:
    return "--offsets " + ("+".join(name for name in QUIRKS if name in counting) or "code-points")
