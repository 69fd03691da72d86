"""Every crowd view on a million spans and judgments at scale 10, and on a small corpus beside them."""

import altlexdb
from benchmarks.harness import Bench

VIEWS = [
    "span_annotations",
    "span_agreement",
    "pair_agreement",
    "n_match(2)",
    "n_match_agreement",
    "character_votes",
    "workers_needed",
    "head_word_tags",
    "span_lengths",
    "confusion_deviations",
    "nested_spans",
    "polarity_patterns",
    "consensus_spans",
    "expert_agreement",
    "worker_quality",
]
JUDGMENT_VIEWS = ["judgment_agreement", "judgment_pairs", "worker_quality", "consensus_labels"]

# Copies of a hundred parsed abstracts, each with its real spans under four labels. Two labels start
# earlier, so that spans nest.
_MULTIPLY = """
create temp table copies as select range + 1 as n from range({copies});
insert into corpora values ('large'), ('judged');
insert into documents
select documents.* replace (document_id + 1000 * n as document_id, 'large' as corpus, name || '.' || n as name)
from documents, copies order by document_id;
insert into sentences
select sentences.* replace (document_id + 1000 * n as document_id, sentence_id + 10000 * n as sentence_id)
from sentences, copies order by sentence_id;
insert into tokens
select tokens.* replace (sentence_id + 10000 * n as sentence_id) from tokens, copies order by sentence_id, position;
insert into assignments
select assignments.* replace (document_id + 1000 * n as document_id) from assignments, copies order by document_id;
insert into spans
select spans.* replace (
    document_id + 1000 * n as document_id, new_label as label, greatest(0, start_char - lead) as start_char
)
from spans, copies, (values ('PRO', 9), ('SUP', 0), ('PRO_BY', 0), ('SUP_BY', 20)) as labels (new_label, lead)
order by document_id;
insert into judgments
select judgments.* replace ('judged' as corpus, item || '.' || n as item)
from judgments, range({judgment_copies}) as copies (n);
"""


def run(bench: Bench) -> None:
    _build(bench)
    bench.record("Spans", altlexdb.sql("select count(*) from crowd_spans where corpus = 'large'", db=bench.db).item())
    bench.cli("crowd aggregate, all those spans", "crowd", "aggregate", "large")
    bench.cli("crowd aggregate, as many judgments", "crowd", "aggregate", "judged")
    altlexdb.aggregate("small", db=bench.db)
    for view in VIEWS:
        bench.sql(view, f"from {view} where corpus = 'large'")
    for view in JUDGMENT_VIEWS:
        bench.sql(f"{view}, on judgments", f"from {view} where corpus = 'judged'")
    small = [f"from {view} where corpus = 'small'" for view in VIEWS + JUDGMENT_VIEWS]
    bench.call(
        f"All {len(small)} on a small corpus in the same file",
        lambda: [altlexdb.sql(query, db=bench.db) for query in small],
        "SQL",
    )


def _build(bench: Bench) -> None:
    import polars as pl

    pico = bench.data / "crowd_spans/pico"
    documents = pl.read_ndjson(pico / "documents.jsonl").gather_every(41)
    documents.write_ndjson(bench.folder / "documents.jsonl")
    altlexdb.ingest_text(bench.folder / "documents.jsonl", "small", db=bench.db)
    for name in ("crowd.csv", "expert.csv"):
        spans = pl.read_csv(pico / name, infer_schema=False)
        spans.filter(pl.col("document").is_in(documents["name"].implode())).write_csv(bench.folder / name)
        altlexdb.ingest_spans(bench.folder / name, "small", expert=name == "expert.csv", db=bench.db)
    altlexdb.ingest_judgments(bench.data / "crowd_judgments/rte.csv", "small", db=bench.db)
    spans, judgments = altlexdb.sql(
        "select (select count(*) from crowd_spans), (select count(*) from judgments)", db=bench.db
    ).row(0)
    size = 100_000 * bench.scale
    script = _MULTIPLY.format(copies=size // (4 * spans) + 1, judgment_copies=size // judgments)
    altlexdb.sql(script, write=True, db=bench.db)
