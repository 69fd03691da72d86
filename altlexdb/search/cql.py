"""Parse the core of CQL, the query language of CQP and Sketch Engine."""

import re
from collections.abc import Callable
from typing import NoReturn, TypeVar

from altlexdb.errors import AltlexError
from altlexdb.search.pattern import Choice, Condition, Junction, Not, Pattern, Repeat, Series, Test, Token, may_be_empty

MAX_CHARACTERS = 20_000
MAX_TOKENS = 40
MAX_TESTS = 200
MAX_NESTING = 12
MAX_REPEATS = 1000

COLUMNS = {"word": "text", "upos": "pos", "xpos": "tag", "deprel": "dep", "feats": "morph"} | {
    column: column for column in ("text", "lemma", "pos", "tag", "dep", "entity", "morph")
}
# Word processors turn straight quotes into curly ones.
_STRING = r""""((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'|“((?:[^”\\]|\\.)*)”|‘((?:[^’\\]|\\.)*)’"""
_PLAIN = r"(?:[^\\.^$*+?()[\]{}|]|\\[^\w\s])*"

Node = TypeVar("Node")


def parse_pattern(text: str) -> tuple[Pattern, str | None]:
    """The pattern's tree, and the name after its `within`, if any."""
    if len(text) > MAX_CHARACTERS:
        raise AltlexError(f"a pattern may have at most {MAX_CHARACTERS:,} characters")
    return _Parser(text).query()


class _Parser:
    """Recursive descent, with one method for each rule of the grammar in docs/find.md."""

    def __init__(self, text: str) -> None:
        self.text, self.at = text, 0
        self.depth = self.tokens = self.tests = 0

    def query(self) -> tuple[Pattern, str | None]:
        if odd := re.search("[\0\ud800-\udfff]", self.text):
            self.at, self.text = odd.start(), self.text[: odd.start()]
            self.fail("this is not UTF-8 text")
        pattern, within = self.choice(), None
        if self.take(r"within\b"):
            name = self.take(r"(\w+)|<\s*(\w+)\s*/?>") or self.fail("expected a name, as in within cause")
            within = name[1] or name[2]
        self.take(";")
        if not self.take(r"\Z"):
            self.fail('expected a token such as "word" or [lemma="word"], or the end of the pattern')
        if may_be_empty(pattern):
            self.fail("every token is optional, so the pattern would match everywhere", 0)
        return pattern, within

    def choice(self) -> Pattern:
        options = self.separated(self.series, r"\|")
        tokens = [option.condition for option in options if isinstance(option, Token) and option.condition]
        if len(tokens) == len(options) > 1:
            return Token(Junction(tuple(tokens), needs_all=False))
        return Choice(options) if len(options) > 1 else options[0]

    def series(self) -> Pattern:
        parts = [self.repeat()]
        while self.take(r"""(?=["'“‘[(])"""):
            parts.append(self.repeat())
        return Series(tuple(parts)) if len(parts) > 1 else parts[0]

    def repeat(self) -> Pattern:
        part = self.group(self.choice) if self.take(r"\(") else self.token()
        sign = self.take(r"[?*+{]")
        if not sign:
            return part
        least, most = self.bounds() if sign[0] == "{" else {"?": (0, 1), "*": (0, None), "+": (1, None)}[sign[0]]
        if most != 1 and may_be_empty(part):
            self.fail("what is repeated must match at least one token", sign.start())
        return Repeat(part, least, most)

    def bounds(self) -> tuple[int, int | None]:
        start = self.at
        found = self.take(r"(?=[0-9,])([0-9]{0,9})\s*(,?)\s*([0-9]{0,9})\s*\}")
        if not found or not (found[1] or found[3]) or (found[3] and not found[2]):
            self.fail("expected a count such as {2}, {1,3} or {2,}", start)
        least = int(found[1] or 0)
        most = int(found[3]) if found[3] else None if found[2] else least
        if max(least, most or 0) > MAX_REPEATS:
            self.fail(f"a count may be at most {MAX_REPEATS:,}", start)
        if most is not None and most < max(least, 1):
            self.fail("the larger count comes second, and is at least 1", start)
        return least, most

    def token(self) -> Token:
        self.tokens += 1
        if self.tokens > MAX_TOKENS:
            self.fail(f'a pattern may have at most {MAX_TOKENS} tokens; list words in one, as in "a|b|c"')
        if not self.take(r"\["):
            return Token(self.value("text", 'expected a token such as "word" or [lemma="word"]'))
        if self.take(r"\]"):
            return Token(None)
        condition = self.either()
        if not self.take(r"\]"):
            self.fail("expected &, | or ]")
        return Token(condition)

    def either(self) -> Condition:
        conditions = self.separated(self.both, r"\|")
        return Junction(conditions, needs_all=False) if len(conditions) > 1 else conditions[0]

    def both(self) -> Condition:
        conditions = self.separated(self.test, "&")
        return Junction(conditions, needs_all=True) if len(conditions) > 1 else conditions[0]

    def test(self) -> Condition:
        negated = False
        while self.take("!"):
            negated = not negated
        if self.take(r"\("):
            condition = self.group(self.either)
        else:
            name = self.take(r"\w*")
            assert name
            if name[0].lower() not in COLUMNS:
                self.fail("expected an attribute: word, lemma, pos, tag, dep, entity or morph", name.start())
            sign = self.take("!?==?") or self.fail("expected = or !=")
            negated ^= sign[0][0] == "!"
            condition = self.value(COLUMNS[name[0].lower()], "expected a value in quotes", sign[0].endswith("=="))
        return Not(condition) if negated else condition

    def value(self, column: str, expected: str, is_literal: bool = False) -> Test:
        string = self.take(_STRING)
        if not string:
            self.fail("this quote is never closed" if self.text.startswith(tuple("\"'“‘"), self.at) else expected)
        self.tests += 1
        if self.tests > MAX_TESTS:
            self.fail(f'a pattern may have at most {MAX_TESTS} values; list words in one, as in "a|b|c"')
        flags = found[1] if (found := self.take(r"%(\w*)")) else ""
        if found and not re.fullmatch("[cdl]+", flags):
            self.fail("expected the flags c (ignore case), d (ignore accents) or l (literal)", found.start())
        expression = string[string.lastindex or 1]
        if is_literal or "l" in flags:
            literals = [re.sub(r"""\\(["'\\])""", r"\1", expression)]
        elif re.fullmatch(rf"{_PLAIN}(?:\|{_PLAIN})*", expression):
            words = re.findall(rf"({_PLAIN})\|", expression + "|")
            literals = [re.sub(r"\\(.)", r"\1", word) for word in words]
        else:
            literals = []
        anchored = f"^(?:{expression})$"
        matches_empty = not literals and self.matches_empty(expression, anchored, string.start() + 1)
        return Test(column, anchored, tuple(literals), "c" in flags, "d" in flags, matches_empty)

    def matches_empty(self, expression: str, anchored: str, place: int) -> bool:
        """DuckDB runs the expression, so only DuckDB can say this, and whether it is valid at all."""
        import duckdb

        try:
            with duckdb.default_connection().cursor() as con:
                query = "select regexp_full_match('', ?), regexp_matches('', ?)"
                return bool(con.execute(query, [expression, anchored]).fetchall()[0][0])
        except duckdb.Error as error:
            cause = str(error).splitlines()[0].removeprefix("Invalid Input Error: ")[:100]
            self.fail(
                f"bad regular expression ({cause}); put \\ before a character that should stand for itself", place
            )

    def group(self, rule: Callable[[], Node]) -> Node:
        self.depth += 1
        if self.depth > MAX_NESTING:
            self.fail(f"parentheses may nest at most {MAX_NESTING} deep", self.at - 1)
        inside = rule()
        if not self.take(r"\)"):
            self.fail("expected )")
        self.depth -= 1
        return inside

    def separated(self, rule: Callable[[], Node], separator: str) -> tuple[Node, ...]:
        nodes = [rule()]
        while self.take(separator):
            nodes.append(rule())
        return tuple(nodes)

    def take(self, expression: str) -> re.Match[str] | None:
        """Skip white space, and then move past the expression if it comes next."""
        while self.text[self.at : self.at + 1].isspace():
            self.at += 1
        if found := re.compile(expression, re.DOTALL).match(self.text, self.at):
            self.at = found.end()
        return found

    def fail(self, problem: str, place: int | None = None) -> NoReturn:
        from unicodedata import east_asian_width

        at = self.at if place is None else place
        line = "".join(character if character.isprintable() else " " for character in self.text)
        before = line[max(0, at - 60) : at]
        margin = " " * sum(1 + (east_asian_width(character) in "WF") for character in before)
        raise AltlexError(f"pattern, character {at + 1}: {problem}\n  {before}{line[at : at + 40]}\n  {margin}^")
