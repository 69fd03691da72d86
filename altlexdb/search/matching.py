"""Turn a pattern into a chain of CTEs that find its matches.

Each CTE holds stretches of tokens. The first is the pattern's rarest token. Each later one adds a
part on the right or the left, so that common tokens are only ever looked up beside rare ones.
"""

from sqlglot import exp

from altlexdb.search.pattern import (
    Choice,
    Condition,
    Junction,
    Not,
    Pattern,
    Repeat,
    Series,
    Test,
    Token,
    expected_share,
    may_be_empty,
)

_STRETCH = "sentence_id, first_token, last_token, start_char, end_char"
_TOKEN = "sentence_id, position as first_token, position as last_token, start_char, end_char"
# For growing rightward (True) and leftward: the columns of a longer stretch, and how far away the addition is.
_GROWN = {
    True: "sentence_id, so_far.first_token, added.last_token, so_far.start_char, added.end_char",
    False: "sentence_id, added.first_token, so_far.last_token, added.start_char, so_far.end_char",
}
_DISTANCE = {True: "added.first_token - so_far.last_token", False: "so_far.first_token - added.last_token"}
# Tokens of these columns often have no value, which a pattern sees as the empty string.
_SPARSE = ("entity", "morph")
_ANY = Token(None)


def select(*columns: str | exp.Expr) -> exp.Select:
    """A query from trusted SQL. A user's text goes in only as a literal node."""
    query = exp.Select()
    for column in columns:
        listed = (
            exp.maybe_parse(f"select {column}", dialect="duckdb").expressions if isinstance(column, str) else [column]
        )
        query = query.select(*listed, copy=False)
    return query


class Steps:
    """The CTEs so far. Methods that match something return the name of the CTE that holds the matches."""

    def __init__(self) -> None:
        self.queries: dict[str, exp.Query] = {}
        self.is_recursive = False

    def add(self, query: exp.Query, name: str | None = None) -> str:
        name = name or f"step_{len(self.queries) + 1}"
        self.queries[name] = query
        return name

    def before(self, query: exp.Select) -> exp.Select:
        for name, step in self.queries.items():
            query = query.with_(name, step, recursive=self.is_recursive or None, materialized=True, copy=False)
        return query

    def match(self, pattern: Pattern, scope: str | None) -> str:
        """All matches of a pattern that needs a token, in the sentences of the CTE `scope`."""
        match pattern:
            case Token(condition):
                tokens = _tokens(condition)
                return self.add(tokens.where(f"sentence_id in (select sentence_id from {scope})") if scope else tokens)
            case Choice(options):
                return self._union([self.match(option, scope) for option in options])
            case Repeat(part, least, most):
                once, rest = self.match(part, scope), Repeat(part, least - 1, most and most - 1)
                if most == 1:
                    return once
                return self._grow(once, (rest,), True) if part == _ANY else self._repeat(once, once, rest, True)
            case Series(parts):
                needed = [at for at, part in enumerate(parts) if not may_be_empty(part)]
                anchor = min(needed, key=lambda at: expected_share(parts[at]))
                found = self._grow(self.match(parts[anchor], scope), parts[anchor + 1 :], True)
                return self._grow(found, parts[:anchor], False)

    def _grow(self, found: str, parts: tuple[Pattern, ...], rightward: bool) -> str:
        waiting = _with_gaps(parts[::-1] if rightward else parts)
        while waiting:
            match waiting.pop():
                case Repeat(Token(None), least, most) if waiting and isinstance(after := waiting[-1], Token):
                    # A gap needs no look-up of its own.
                    waiting.pop()
                    found = self._reach(found, after.condition, least + 1, most and most + 1, rightward)
                case Repeat(Token(None), least, most):
                    grown = self._reach(found, None, max(least, 1), most, rightward)
                    found = grown if least else self._union([found, grown])
                case Repeat(part, least, 1):
                    grown = self._grow(found, (part,), rightward)
                    found = grown if least else self._union([found, grown])
                case Repeat(part) as repeat:
                    found = self._repeat(found, self.match(part, found), repeat, rightward)
                case Token(condition):
                    found = self._reach(found, condition, 1, 1, rightward)
                case Choice(options):
                    found = self._union([self._grow(found, (option,), rightward) for option in options])
                case Series(inner):
                    found = self._grow(found, inner, rightward)
        return found

    def _reach(self, found: str, condition: Condition | None, near: int, far: int | None, rightward: bool) -> str:
        """Stretch each match to a token that lies from `near` to `far` places away."""
        grown = _joined(select(_GROWN[rightward]), found, _tokens(condition).subquery("added", copy=False))
        if near == far:
            return self.add(grown.where(_adjacent(rightward, near), copy=False))
        bounds = f">= {near}" if far is None else f"between {near} and {far}"
        return self.add(grown.where(f"{_DISTANCE[rightward]} {bounds}", copy=False).distinct(copy=False))

    def _repeat(self, found: str, once: str, repeat: Repeat, rightward: bool) -> str:
        """Stretch each match by a run of the matches in `once`."""
        self.is_recursive = True
        name = f"step_{len(self.queries) + 1}"
        # Without an upper bound, rounds past the lower one need not be told apart.
        rounds = f"least(rounds + 1, {repeat.most or repeat.least})"
        again = _joined(select(_GROWN[rightward], rounds), name, exp.table_(once, alias="added"))
        again = again.where(_adjacent(rightward, 1), f"rounds < {repeat.most}" if repeat.most else None)
        self.add(exp.union(select(_STRETCH, "0 as rounds").from_(found), again, copy=False))
        return self.add(select(_STRETCH).distinct().from_(name).where(f"rounds >= {repeat.least}"))

    def _union(self, names: list[str]) -> str:
        return self.add(exp.union(*(select(_STRETCH).from_(name) for name in names), copy=False))


def _with_gaps(parts: tuple[Pattern, ...]) -> list[Pattern]:
    """The parts, with each run of `[]` and its repeats as one repeat."""
    merged: list[Pattern] = []
    for part in parts:
        match merged[-1:], Repeat(part, 1, 1) if part == _ANY else part:
            case [Repeat(Token(None), least, most)], Repeat(Token(None), more, at_most):
                merged[-1] = Repeat(_ANY, least + more, most and at_most and most + at_most)
            case _, other:
                merged.append(other)
    return merged


def _joined(query: exp.Select, found: str, added: exp.Expr) -> exp.Select:
    return query.from_(added, copy=False).join(f"{found} as so_far", using=["sentence_id"], copy=False)


def _adjacent(rightward: bool, distance: int) -> str:
    """An equality with one table on each side, which DuckDB can hash."""
    if rightward:
        return f"added.first_token = so_far.last_token + {distance}"
    return f"added.last_token = so_far.first_token - {distance}"


def _tokens(condition: Condition | None) -> exp.Select:
    return select(_TOKEN).from_("tokens", copy=False).where(_condition(condition) if condition else None, copy=False)


def _condition(condition: Condition) -> exp.Expr:
    match condition:
        case Junction(conditions, needs_all):
            return (exp.and_ if needs_all else exp.or_)(*map(_condition, conditions), copy=False)
        case Not(inner):
            # A token without a lemma differs from every lemma.
            return exp.NullSafeNEQ(this=exp.paren(_condition(inner), copy=False), expression=exp.true())
        case Test(column, expression, literals, ignore_case, ignore_accents, matches_empty):

            def folded(value: exp.Expr) -> exp.Expr:
                value = exp.Anonymous(this="strip_accents", expressions=[value]) if ignore_accents else value
                return exp.Lower(this=value) if ignore_case and literals else value

            value: exp.Expr = exp.column(column)
            value = folded(exp.func("coalesce", value, exp.Literal.string("")) if column in _SPARSE else value)
            wanted = [folded(exp.Literal.string(text)) for text in literals or [expression]]
            if literals:
                return value.isin(*wanted, copy=False) if len(wanted) > 1 else value.eq(wanted[0])
            options = [exp.Literal.string("i")] if ignore_case else []
            # DuckDB runs regexp_extract once for each distinct value of a block, and regexp_full_match for each row.
            whole = exp.Anonymous(this="regexp_extract", expressions=[value, *wanted, exp.Literal.number(0), *options])
            return whole.eq(value.copy()) if matches_empty else whole.neq(exp.Literal.string(""))
