"""The causal graph, on a million generated relations between a tenth as many concepts."""

import altlexdb
from benchmarks.harness import Bench

RELATIONS = 1_000_000
# One sentence and one relation in each document: "c123 causes c456", with names of seven characters.
FILL = """
create temp table drawn as
select
    id, format('c{{:06d}}', hash(id, 1) % {nodes}) as cause, format('c{{:06d}}', hash(id, 2) % {nodes}) as effect,
    cause || if(id % 4 = 0, ' blocks ', ' causes ') || effect as text
from range(1, {relations} + 1) as ids (id);
insert into corpora values ('large');
insert into models (model, task, kind) values ('drawn', 'connectives', 'encoder');
insert into documents by name select id as document_id, 'large' as corpus, id::varchar as name, text from drawn;
insert into sentences select id, id, 0, 0, 22, text from drawn;
insert into relations select id, id, 'drawn', 8, 14, 'result', 1 from drawn;
insert into arguments select id, 'drawn', 'cause', 0, 7, cause from drawn;
insert into arguments select id, 'drawn', 'effect', 15, 22, effect from drawn;
"""


def run(bench: Bench) -> None:
    # The target's size is the large one.
    relations = RELATIONS * bench.scale // 10
    altlexdb.sql(FILL.format(relations=relations, nodes=relations // 10), write=True, db=bench.db)
    bench.cli(f"graph, {relations:,} relations", "graph")
    bench.record("edges", altlexdb.sql("select count(*) from causal_edges", db=bench.db).item())
    chains = "from causal_chains('c000001', max_depth := 3)"
    bench.sql("chains of depth 3", chains)
    bench.cli("chains of depth 3", "sql", chains, "--format", "csv")
    bench.sql("causes of a concept", "from causes_of('c000001')")
    bench.sql("contradictions", "from contradictions()")
    bench.sql("one edge's sentences", "from edge_evidence where cause = 'c000001'")
    bench.cli("export GraphML", "export", "causal_edges", bench.folder / "edges.graphml")
