"""The lines of a brat .ann file (brat.nlplab.org/standoff.html)."""

import re
from itertools import pairwise

from altlexdb.errors import AltlexError
from altlexdb.readers.annotations.records import Link, Pieces, Span, Work

# brat cuts a span at each line break. A note of this type holds the offsets before that cut.
UNCUT_NOTE = "UncutOffsets"

_OFFSETS = r"[0-9]{1,12} [0-9]{1,12}(?:; ?[0-9]{1,12} [0-9]{1,12})*"
_SPAN = re.compile(rf"(T\S*)\t([^\t ]+) ({_OFFSETS}) *(?:\t(.*))?")
_ARGUMENT = r" +[^\s:]+:\S+"
_TARGET = r"(?P<type>\S+) (?P<target>\S+)"
_ATTRIBUTE = ("attribute", rf"{_TARGET}(?: (?P<value>\S.*))?", "A1<tab>NAME T1 [VALUE]")
# Each first character's kind, the pattern of its second field, and its form for messages.
_LINKS = {
    first: (kind, re.compile(pattern), form)
    for first, (kind, pattern, form) in {
        "R": ("relation", rf"(?P<type>\S+)(?P<arguments>(?:{_ARGUMENT}){{2}})", "R1<tab>TYPE Arg1:T1 Arg2:T2"),
        "E": ("event", rf"(?P<type>\S+):(?P<target>\S+)(?P<arguments>(?:{_ARGUMENT})*)", "E1<tab>TYPE:T1 ROLE:T2"),
        "*": ("equivalence", r"(?P<type>\S+)(?P<arguments>(?: +[^\s:]+)+)", "*<tab>TYPE T1 T2"),
        "A": _ATTRIBUTE,
        "M": _ATTRIBUTE,
        "N": ("normalization", rf"{_TARGET} (?P<value>\S+)", "N1<tab>Reference T1 DATABASE:ID<tab>TEXT"),
        "#": ("note", _TARGET, "#1<tab>AnnotatorNotes T1<tab>TEXT"),
    }.items()
}
_ID = re.compile(r"(?:[A-Z#]+[0-9]\S*|\*)\t")


def read_standoff(content: str, work: Work) -> None:
    """Fill in a work's spans and links."""
    spans, link_lines = work.spans, []
    for number, line in enumerate(content.replace("\r\n", "\n").split("\n"), 1):
        if match := _SPAN.fullmatch(line):
            local_id, label, offsets, quote = match.groups()
            spans.append(Span(label, _pieces(offsets), quote or None, local_id, number))
        elif not line.strip():
            continue
        elif spans and not _ID.match(line) and _is_cut_short(spans[-1]):
            # Converters often write the line breaks of a span's words as they are.
            spans[-1] = spans[-1]._replace(quote=f"{spans[-1].quote or ''}\n{line}")
        else:
            work.links.append(_link(line, work.file, number))
            link_lines.append(number)
    if link_lines or (len(spans) > 1 and len({span.local_id for span in spans}) < len(spans)):
        _check_ids(work, link_lines)
    if ";" in content or UNCUT_NOTE in content:
        _order_pieces(work)


def _pieces(offsets: str) -> Pieces:
    if ";" in offsets:
        return tuple(piece for part in offsets.split(";") for piece in _pieces(part))
    start, end = offsets.split()
    return ((int(start), int(end)),)


def _is_cut_short(span: Span) -> bool:
    return len(span.quote or "") < sum(end - start + 1 for start, end in span.pieces) - 1


def _link(line: str, file: str, number: int) -> Link:
    local_id, body, text, *_ = *line.split("\t", 2), "", ""
    kind, pattern, form = _LINKS.get(line[0], ("", None, "T1<tab>LABEL START END<tab>TEXT"))
    match = pattern and " " not in local_id and pattern.fullmatch(body.rstrip())
    if not match:
        raise AltlexError(f"{file}, line {number}: not a brat annotation: expected {form}, but found {line[:60]!r}")
    fields, words = match.groupdict(), text if text.strip() else None
    arguments = None
    if "arguments" in fields:
        parts = (argument.rpartition(":") for argument in fields["arguments"].split())
        arguments = [{"role": role or None, "target": target} for role, _, target in parts]
    return Link(local_id, kind, fields["type"], fields.get("target"), arguments, fields.get("value"), words)


def _check_ids(work: Work, link_lines: list[int]) -> None:
    lines: dict[str | None, int] = {}
    numbered = [(span.line, span.local_id) for span in work.spans]
    for line, local_id in [*numbered, *zip(link_lines, (link.local_id for link in work.links), strict=True)]:
        if lines.setdefault(local_id, line) != line and local_id != "*":
            raise AltlexError(f"{work.file}, line {line}: the id {local_id} is also used on line {lines[local_id]}")
    for line, link in zip(link_lines, work.links, strict=True):
        # A note may also be about a sentence or the whole document.
        described = None if link.kind == "note" else link.target
        for target in [described, *(argument["target"] for argument in link.arguments or ())]:
            if target is not None and target not in lines:
                raise AltlexError(f"{work.file}, line {line}: {link.local_id} refers to {target}, which the file lacks")


def _order_pieces(work: Work) -> None:
    """Refuse fragments that overlap, and join those that our own export cut at line breaks."""
    notes = {link.target: link for link in work.links if link.type == UNCUT_NOTE}
    work.links = [link for link in work.links if link.type != UNCUT_NOTE]
    for i, span in enumerate(work.spans):
        ordered = sorted(span.pieces)
        if any(end > start for (_, end), (start, _) in pairwise(ordered)):
            raise AltlexError(f"{work.where(span)}: the fragments of {span.local_id} overlap")
        if note := notes.get(span.local_id):
            uncut, _, cut = (note.text or "").partition(" was cut to ")
            # A span that someone has moved since then keeps its new offsets.
            if re.fullmatch(_OFFSETS, uncut) and cut == write_offsets(span.pieces):
                work.spans[i] = span._replace(pieces=_pieces(uncut))


def write_offsets(pieces: Pieces) -> str:
    return ";".join(f"{start} {end}" for start, end in pieces)
