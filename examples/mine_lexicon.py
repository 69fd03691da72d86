"""Mine causal connectives from paraphrases, add a seed, and save the lexicon.

python examples/mine_lexicon.py [PAIRS.tsv]

Writes lexicon.duckdb and lexicon.csv. Without a file it reads the model-written sample.
"""

import sys

import altlexdb
from altlexdb.locations import SAMPLE

DB = "lexicon.duckdb"
DISCOVERED = """
    select phrase, direction, causal, noncausal, confidence, example
    from connective_lexicon
    where not is_seed and causal > noncausal
    order by confidence desc, phrase
"""

altlexdb.ingest_pairs(sys.argv[1] if sys.argv[1:] else SAMPLE / "pairs.tsv", "pairs", db=DB)
altlexdb.mine("pairs", db=DB)
print("Phrases that stand where a seed such as 'because' stands in the paraphrase:")
print(altlexdb.sql(DISCOVERED, db=DB))

print("Why other phrases were turned down:")
rejected = """
    select phrase, has_content, left_sibling, right_sibling, count(*) as times
    from candidate_rules
    where role = 'counterpart' and not accepted
    group by all order by times desc, phrase limit 5
"""
print(altlexdb.sql(rejected, db=DB))

# Seeds are rows, and the views follow them at once. Nothing needs to be mined again.
altlexdb.sql("insert or ignore into seeds (phrase, direction) values ('due to', 'reason')", write=True, db=DB)
print("The labels that the new seed gives:")
print(altlexdb.sql("select pair_number, source_phrase, target_phrase from distant_labels where seed = 'due to'", db=DB))

altlexdb.export("connective_lexicon", "lexicon.csv", db=DB)
