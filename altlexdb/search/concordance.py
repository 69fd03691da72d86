"""Find a CQL pattern, as keyword-in-context lines or as counts."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from sqlglot import exp

from altlexdb.errors import AltlexError
from altlexdb.progress import log
from altlexdb.search.cql import parse_pattern
from altlexdb.search.matching import Steps, select
from altlexdb.store.connection import Connection, Database, reading
from altlexdb.store.rows import require_corpus, scalar

if TYPE_CHECKING:
    import duckdb
    import polars as pl

# Where each kind of region is. All have document_id, start_char and end_char.
_RELATIONS = "select document_id, {0}.start_char, {0}.end_char from relations join sentences using (sentence_id)"
_ARGUMENTS = _RELATIONS.format("arguments") + " join arguments using (relation_id) where role = '{}'"
_SPANS = {
    "crowd": "select * from crowd_spans",
    "expert": "select * from accepted_spans where source = 'expert'",
    "model": "select * from accepted_spans where source = 'model'",
    "consensus": "select * from consensus_spans",
}
_REGIONS = {
    "connective": _RELATIONS.format("relations"),
    "cause": _ARGUMENTS.format("cause"),
    "effect": _ARGUMENTS.format("effect"),
    **_SPANS,
}
_PIECES = "unnest(coalesce(fragments, [{'start_char': start_char, 'end_char': end_char}]), recursive := true)"

_FROM, _TO = "hits.start_char - sentences.start_char", "hits.end_char - sentences.start_char"
_MATCH = f"substring(sentences.text, {_FROM} + 1, hits.end_char - hits.start_char)"
_PER_HIT = {"word": _MATCH, "document": "documents.name", "corpus": "corpus"}
_PER_TOKEN = ("lemma", "pos", "tag", "dep")

_KEEP = {
    "all": None,
    # No other hit lies inside it, or around it.
    "shortest": "last_token < coalesce(min(last_token) over (partition by sentence_id "
    "order by first_token desc, last_token {earlier}), last_token + 1)",
    "longest": "last_token > coalesce(max(last_token) over (partition by sentence_id "
    "order by first_token, last_token desc {earlier}), -1)",
}


def find(
    pattern: str,
    corpus: str | None = None,
    *,
    within: str | None = None,
    label: str | None = None,
    count: str | None = None,
    keep: str = "all",
    context: int = 40,
    limit: int | None = None,
    db: Database = None,
) -> pl.DataFrame:
    """The pattern's hits, each with up to `context` characters of its sentence on either side.

    `within` is connective, cause, effect, crowd, expert, consensus or model, and `label` narrows the
    last four. `count` groups the hits by word, lemma, pos, tag, dep, document or corpus.
    `keep` is all, or shortest or longest to drop hits that hold, or lie in, another.
    """
    options = {"within": within, "label": label, "count": count, "keep": keep, "context": context, "limit": limit}
    with search(pattern, corpus, db, **options) as hits:
        return hits.pl()


@contextmanager
def search(pattern: str, corpus: str | None, db: Database, **options: Any) -> Iterator[duckdb.DuckDBPyRelation]:
    """What `find` returns, as rows that can be streamed while the block runs."""
    query = _query(pattern, corpus, **options)
    with reading(db) as con:
        if corpus is not None:
            require_corpus(con, corpus)
            _skip_other_corpora(con, query, corpus)
        unparsed = scalar(
            con, "select count(*) from documents where parser is null and corpus = coalesce(?, corpus)", [corpus]
        )
        if unparsed:
            log.warning("%d documents are not parsed, so they were not searched; run `parse` on their corpus", unparsed)
        yield con.sql(query.sql("duckdb", copy=False))


def _skip_other_corpora(con: Connection, query: exp.Select, corpus: str) -> None:
    """DuckDB skips blocks of tokens for constant bounds, but not always for a join."""
    [(first, last)] = con.execute(
        "select min(sentence_id), max(sentence_id) from sentences join documents using (document_id) where corpus = ?",
        [corpus],
    ).fetchall()
    for table in list(query.find_all(exp.Table)):
        if table.name == "tokens" and table.parent_select:
            table.parent_select.where(f"sentence_id between {first or 0} and {last or 0}", copy=False)


def find_sql(
    pattern: str,
    corpus: str | None = None,
    *,
    within: str | None = None,
    label: str | None = None,
    count: str | None = None,
    keep: str = "all",
    context: int = 40,
    limit: int | None = None,
) -> str:
    """The query that `find` runs. It works in any DuckDB client."""
    return _query(pattern, corpus, within, label, count, keep, context, limit).sql("duckdb", pretty=True, copy=False)


def _query(
    pattern: str,
    corpus: str | None,
    within: str | None,
    label: str | None,
    count: str | None,
    keep: str,
    context: int,
    limit: int | None,
) -> exp.Select:
    tree, region = parse_pattern(pattern)
    # A hit never leaves its sentence anyway.
    regions = [name for name in dict.fromkeys([within, region]) if name is not None and name not in ("s", "sentence")]
    _check_options(regions, label, count, keep, context, limit)
    steps, scope = Steps(), None
    if corpus is not None:
        sentences = select("sentence_id").from_("sentences").join("documents", using=["document_id"])
        scope = steps.add(sentences.where(exp.column("corpus").eq(exp.Literal.string(corpus))), "searched")
    hits = steps.match(tree, scope)
    for name in regions:
        hits = steps.add(_inside(hits, name, label))
    if condition := _KEEP[keep]:
        earlier = "rows between unbounded preceding and 1 preceding"
        hits = steps.add(select("*").from_(hits).qualify(condition.format(earlier=earlier), dialect="duckdb"))
    query = _counts(hits, count) if count else _lines(hits, context)
    return steps.before(query if limit is None else query.limit(limit))


def _check_options(
    regions: list[str], label: str | None, count: str | None, keep: str, context: int, limit: int | None
) -> None:
    choices: list[tuple[str, str | None, list[str]]] = [("within", name, list(_REGIONS)) for name in regions]
    choices += [("count by", count, [*_PER_HIT, *_PER_TOKEN]), ("keep", keep, list(_KEEP))]
    for option, value, known in choices:
        if value is not None and value not in known:
            raise AltlexError(f"cannot search with {option} {value!r}; choose from: {', '.join(known)}")
    if label is not None and not set(regions) & set(_SPANS):
        raise AltlexError(f"--label needs --within and one of: {', '.join(_SPANS)}")
    if not (0 <= context < 2**30 and 0 <= (limit or 0) < 2**62):
        raise AltlexError("--context and --limit must be counts, from 0")


def _inside(hits: str, region: str, label: str | None) -> exp.Select:
    regions = exp.maybe_parse(_REGIONS[region], into=exp.Select, dialect="duckdb")
    if region in _SPANS:
        labelled = None if label is None else _lower(exp.column("label")).eq(_lower(exp.Literal.string(label)))
        regions = select("document_id", _PIECES).from_(regions.where(labelled).subquery())
    holding = select("1").from_(regions.subquery("regions"))
    holding = holding.where(
        "regions.document_id = sentences.document_id",
        "regions.start_char <= hits.start_char and hits.end_char <= regions.end_char",
    )
    placed = select("hits.*").from_(f"{hits} as hits").join("sentences", using=["sentence_id"])
    return placed.where(exp.Exists(this=holding))


def _lower(text: exp.Expr) -> exp.Lower:
    return exp.Lower(this=text)


def _placed(query: exp.Select, hits: str) -> exp.Select:
    query = query.from_(f"{hits} as hits", copy=False).join("sentences", using=["sentence_id"], copy=False)
    return query.join("documents", using=["document_id"], copy=False)


def _lines(hits: str, context: int) -> exp.Select:
    start = f"greatest({_FROM} - {context}, 0)"
    columns = select(
        "corpus, documents.name as document",
        f'trim(substring(sentences.text, {start} + 1, {_FROM} - {start})) as "left"',
        f'{_MATCH} as "match"',
        f'trim(substring(sentences.text, {_TO} + 1, {context})) as "right"',
        "hits.start_char, hits.end_char, sentence_id, first_token, last_token",
    )
    order = "corpus", "document", "hits.start_char", "hits.end_char"
    return _placed(columns, hits).order_by(*order, dialect="duckdb", copy=False)


def _counts(hits: str, by: str) -> exp.Select:
    if by in _PER_TOKEN:
        tokens = select(f"string_agg({by}, ' ' order by position) as {by}").from_(f"{hits} as hits")
        tokens = tokens.join("tokens", using=["sentence_id"]).where("position between first_token and last_token")
        keys = tokens.group_by("sentence_id", "first_token", "last_token")
    else:
        keys = _placed(select(*["corpus"] * (by == "document"), f"{_PER_HIT[by]} as {by}"), hits)
    names = keys.named_selects
    counted = select(*names, "count(*) as hits").from_(keys.subquery()).group_by(*names)
    return counted.order_by("hits desc", *names, dialect="duckdb")
