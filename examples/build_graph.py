"""Turn a folder of text into a causal graph, follow its chains, and save it for Gephi or networkx.

python examples/build_graph.py [FOLDER]

Writes graph.duckdb, graph.graphml and graph.html. Without a folder it reads the model-written sample.
"""

import sys

import altlexdb
from altlexdb.locations import SAMPLE

DB = "graph.duckdb"

relations = altlexdb.detect(sys.argv[1:] or SAMPLE / "articles.jsonl", "articles", db=DB)
print(relations.select("cause", "connective", "effect", "polarity", "negated", "hedged"))

hubs = altlexdb.sql("select cause, count(*) as effects from causal_edges group by all order by 2 desc, 1", db=DB)
for hub in hubs["cause"].head(1):
    print(f"What follows from {hub}:")
    print(altlexdb.sql("select effect, polarity, depth, path from causal_chains(?, 4)", [hub], db=DB))
    print("The sentences behind its first steps:")
    print(altlexdb.sql("select effect, document, sentence from edge_evidence where cause = ?", [hub], db=DB))

altlexdb.export("causal_edges", "graph.graphml", db=DB)
altlexdb.report("graph.html", db=DB)
