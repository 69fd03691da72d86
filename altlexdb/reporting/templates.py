"""The Jinja environment. It escapes every value, so corpus text stays text."""

import re

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from altlexdb.reporting.contents import FOLDER
from altlexdb.reporting.marks import ROLES, Passage

PALETTE = ["#2f6fde", "#f08a24", "#17a37a", "#d6459b", "#8a5cd6", "#c9a400", "#1eaed1", "#d9483b", "#7a8f1d", "#7b8494"]


def _colours(passages: list[Passage]) -> dict[str, str]:
    labels = sorted({label for passage in passages for stretch in passage.stretches for label in stretch.votes})
    if set(labels) <= set(ROLES):
        return dict(zip(ROLES, (PALETTE[0], PALETTE[5], PALETTE[2]), strict=True))
    return {label: PALETTE[number % len(PALETTE)] for number, label in enumerate(labels)}


def _around(sentence: str, phrase: str) -> tuple[str, str, str]:
    """The sentence before, at and after the phrase's first whole occurrence."""
    found = re.search(rf"(?<!\w){re.escape(phrase)}(?!\w)", sentence, re.IGNORECASE)
    return (sentence[: found.start()], found[0], sentence[found.end() :]) if found else (sentence, "", "")


TEMPLATES = Environment(
    loader=FileSystemLoader(FOLDER / "page"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters.update(colours=_colours, around=_around)
TEMPLATES.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
