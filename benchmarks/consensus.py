"""Consensus against the experts, and its speed beside crowd-kit."""

import sys

import altlexdb
from benchmarks.harness import Bench

# Design choices were made on every other expert document or item, in order of name.
_SPAN_SCORES = """
with halves as (
    select document_id, row_number() over (order by name) % 2 = 0 as held_out
    from documents
    where corpus = $1 and document_id in (select document_id from expert_work)
),
inferred as (
    select corpus, document_id, label, start_char, end_char, fragments from consensus_spans
    union all by name
    select corpus, document_id, label from label_assignments where source = 'crowd'
),
marked as (select *, 'consensus' as source, 'consensus' as worker from inferred semi join halves using (document_id))
select sum(matched) / sum(units), sum(matched) filter (held_out) / sum(units) filter (held_out)
from span_scores('marked', 'expert_work') join halves using (document_id)
where measure = $2
"""
_LABEL_SCORES = """
select avg(is_right), avg(is_right) filter (held_out)
from (
    select
        (inferred.label = judgments.label)::integer as is_right,
        row_number() over (order by item::integer) % 2 = 0 as held_out
    from consensus_labels as inferred join judgments using (corpus, item)
    where corpus = 'rte' and source = 'expert'
)
"""
_TOKEN_TABLE = r"""
copy (
    with pieces as (
        select document_id, regexp_extract_all(text, '\s*\S+') as pieces from documents where corpus = 'pico'
    ),
    words as (
        select document_id, sum(length(piece)) over (partition by document_id order by place)::bigint as word_end
        from (select document_id, unnest(pieces) as piece, generate_subscripts(pieces, 1) as place from pieces)
    ),
    marks as (
        select document_id, worker, list([start_char, end_char]) as spans
        from crowd_spans where corpus = 'pico' group by all
    )
    select
        document_id * 100000 + word_end as task,
        worker,
        list_bool_or(list_transform(spans, lambda s: s[1] < word_end and word_end <= s[2]))::integer as label
    from words join marks using (document_id)
) to '{path}'
"""
_PEER = (
    "import sys, pandas; from crowdkit.aggregation import DawidSkene; "
    "DawidSkene().fit_predict(pandas.read_parquet(sys.argv[1]))"
)


def run(bench: Bench) -> None:
    for corpus in ("pico", "ner"):
        folder = bench.data / "crowd_spans" / corpus
        altlexdb.ingest_text(folder / "documents.jsonl", corpus, parse=False, db=bench.db)
        altlexdb.ingest_spans(folder / "crowd.csv", corpus, db=bench.db)
        altlexdb.ingest_spans(folder / "expert.csv", corpus, expert=True, db=bench.db)
    altlexdb.ingest_judgments(bench.data / "crowd_judgments/rte.csv", "rte", db=bench.db)
    altlexdb.ingest_judgments(bench.data / "crowd_judgments/rte_expert.csv", "rte", expert=True, db=bench.db)
    if bench.scale == 1:
        _accuracy(bench)
    else:
        _multiply(bench)
    ours = bench.cli("crowd aggregate, pico", "crowd", "aggregate", "pico")
    bench.call("aggregate, pico", lambda: altlexdb.aggregate("pico", db=bench.db))
    bench.sql("consensus_spans, pico", "from consensus_spans where corpus = 'pico'")
    bench.cli("crowd aggregate, ner", "crowd", "aggregate", "ner")
    bench.cli("crowd aggregate, rte", "crowd", "aggregate", "rte")
    if bench.peers and bench.scale == 1:
        # The peer is handed its table of tokens ready made.
        tokens = bench.folder / "tokens.parquet"
        altlexdb.sql(_TOKEN_TABLE.format(path=tokens), db=bench.db)
        peer = bench.command("crowd-kit's Dawid-Skene on pico's tokens", sys.executable, "-c", _PEER, tokens)
        bench.record("Speed against crowd-kit", peer / ours, "×")


def _accuracy(bench: Bench) -> None:
    for measure, f1 in altlexdb.sql(
        "select measure, f1 from span_agreement where corpus = 'pico' order by measure", db=bench.db
    ).rows():
        bench.record(f"Agreement on pico, {measure}", f1)
    for method in ("n-match", "majority", "dawid-skene", "stacked"):
        for corpus, measure in [("pico", "character"), ("ner", "exact"), ("rte", None)]:
            altlexdb.aggregate(corpus, method=method, db=bench.db)
            query, parameters = (_SPAN_SCORES, [corpus, measure]) if measure else (_LABEL_SCORES, None)
            whole, held_out = altlexdb.sql(query, parameters, db=bench.db).row(0)
            name = f"{method} on {corpus}, {f'{measure} F1' if measure else 'accuracy'}"
            bench.record(name, whole)
            bench.record(f"{name}, held-out half", held_out)


def _multiply(bench: Bench) -> None:
    """Repeat every document and item, with its crowd work, until there are `scale` times as many."""
    copies = f"range(1, {bench.scale}) as copies (n)"
    moved = "document_id + 100000 * n as document_id"
    altlexdb.sql(
        f"""
        insert into documents select documents.* replace ({moved}, name || '.' || n as name) from documents, {copies};
        insert into assignments select assignments.* replace ({moved}) from assignments, {copies};
        insert into spans select spans.* replace ({moved}) from spans, {copies};
        insert into judgments select judgments.* replace (item || '.' || n as item) from judgments, {copies};
        """,
        write=True,
        db=bench.db,
    )
