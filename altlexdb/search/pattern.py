"""A CQL pattern as a tree."""

from __future__ import annotations

from typing import NamedTuple


class Test(NamedTuple):
    """A column matches an anchored regular expression, or equals one of `literals` if it only lists those."""

    column: str
    expression: str
    literals: tuple[str, ...]
    ignore_case: bool
    ignore_accents: bool
    matches_empty: bool


class Not(NamedTuple):
    condition: Condition


class Junction(NamedTuple):
    conditions: tuple[Condition, ...]
    needs_all: bool


class Token(NamedTuple):
    """One token. Without a condition, any token."""

    condition: Condition | None


class Series(NamedTuple):
    parts: tuple[Pattern, ...]


class Choice(NamedTuple):
    options: tuple[Pattern, ...]


class Repeat(NamedTuple):
    part: Pattern
    least: int
    most: int | None


Condition = Test | Not | Junction
Pattern = Token | Series | Choice | Repeat


def may_be_empty(pattern: Pattern) -> bool:
    """Whether the pattern matches a stretch of no tokens."""
    match pattern:
        case Series(parts):
            return all(map(may_be_empty, parts))
        case Choice(options):
            return any(map(may_be_empty, options))
        case Repeat(part, least, _):
            return least == 0 or may_be_empty(part)
    return False


def expected_share(node: Pattern | Condition | None) -> float:
    """A guess at the share of tokens where it matches. It only decides where a search starts."""
    match node:
        case Test(column, _, literals):
            if column not in ("text", "lemma"):
                return 0.2
            # Short words are the common ones.
            return sum(0.05 / (len(word) + 1) ** 2 for word in literals) or 0.05
        case Junction(conditions, needs_all):
            return min(map(expected_share, conditions)) if needs_all else sum(map(expected_share, conditions))
        case Token(condition):
            return expected_share(condition)
        case Series(parts):
            return min(expected_share(part) for part in parts if not may_be_empty(part))
        case Choice(options):
            return sum(map(expected_share, options))
        case Repeat(part, _, _):
            return expected_share(part)
    return 0.9 if node else 1.0
