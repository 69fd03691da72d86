from pathlib import Path

import duckdb
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import altlexdb
from altlexdb import AltlexError
from altlexdb.readers.files import input_file
from altlexdb.readers.trees import MAX_DEPTH, read_trees

TREE = "(ROOT (S (NP-SBJ (PRP We)) (VP (VBD left) (SBAR (IN because) (S (NP (PRP it)) (VP (VBD rained))))) (. .)))"
# Each word with its tag, part of speech, head and relation.
PARSES = {
    "We PRP PRON 1 nsubj|left VBD VERB - ROOT|because IN SCONJ 4 mark|it PRP PRON 4 nsubj|rained VBD VERB 1 advcl": (
        "(S (NP PRP) (VP VBD (SBAR IN (S (NP PRP) (VP VBD)))))"
    ),
    "The DT DET 1 det|lid NN NOUN 5 nsubj|of IN ADP 1 prep|it PRP PRON 2 pobj|has VBZ AUX 5 aux|gone VBN VERB - ROOT": (
        "(S (NP (NP DT NN) (PP IN (NP PRP))) (VP VBZ (VP VBN)))"
    ),
    "It PRP PRON 1 nsubj|fell VBD VERB - ROOT|and CC CCONJ 1 cc|we PRP PRON 4 nsubj|ran VBD VERB 1 conj": (
        "(S (S (NP PRP) (VP VBD)) CC (S (NP PRP) (VP VBD)))"
    ),
}


@pytest.fixture
def con(db):
    with duckdb.connect(db) as con:
        yield con


def brackets(nodes, parent=None):
    children = sorted((node for node in nodes if node[1] == parent), key=lambda node: node[3])
    return " ".join(label if is_word else f"({label} {brackets(nodes, n)})" for n, _, label, _, _, is_word in children)


def nodes_of(con, source):
    return con.sql(f"select node, parent, label, start_position, end_position, is_word from {source}").fetchall()


def derive(con, tokens):
    con.execute("create or replace temp table given as from syntax limit 0")
    insert = "insert into given (sentence_id, position, tag, pos, head, dep) values (1, ?, ?, ?, ?, ?)"
    con.executemany(insert, [(position, *token) for position, token in enumerate(tokens)])
    return nodes_of(con, "derived_constituents('given')")


def read(text):
    Path("given.ptb").write_text(text)
    return list(read_trees(input_file("given.ptb")))


@pytest.mark.parametrize(("parse", "expected"), PARSES.items())
def test_dependencies_give_penn_style_phrases(con, parse, expected):
    tokens = [
        (tag, pos, None if head == "-" else head, dep) for _, tag, pos, head, dep in map(str.split, parse.split("|"))
    ]
    assert brackets(derive(con, tokens)) == expected


def test_any_dependency_tree_gives_one_tree_whose_nodes_hold_their_children(con):
    deps = st.sampled_from(["nsubj", "aux", "conj", "cc", "punct", "mark", "prep", "pobj", "det", "advcl"])

    @settings(max_examples=15)
    @given(
        st.lists(
            st.tuples(st.sampled_from(["NOUN", "VERB", "ADP", "PUNCT"]), st.integers(0, 9), deps),
            min_size=1,
            max_size=9,
        )
    )
    def check(words):
        # Each word hangs on a later one, and the last is the root.
        last = len(words) - 1
        heads = [min(i + 1 + step, last) if i < last else None for i, (_, step, _) in enumerate(words)]
        nodes = derive(con, [("X", pos, head, dep) for (pos, _, dep), head in zip(words, heads, strict=True)])
        spans = {node: (start, end) for node, _, _, start, end, _ in nodes}
        assert len(spans) == len(nodes)
        assert [node[3:5] for node in nodes if node[1] is None] == [(0, len(words))]
        assert all(spans[up][0] <= start < end <= spans[up][1] for _, up, _, start, end, _ in nodes if up is not None)

    check()


def test_siblings_are_those_of_the_highest_node_on_the_left_and_of_the_word_on_the_right(con):
    con.execute("create temp table given as select 1 as sentence_id, ? as tree", [TREE])
    con.execute("create temp table nodes as from tree_constituents('given')")
    assert brackets(nodes_of(con, "nodes")) == "(ROOT (S (NP PRP) (VP VBD (SBAR IN (S (NP PRP) (VP VBD)))) .))"
    found = con.sql("select follows_event, precedes_event from word_siblings('nodes') order by position").fetchall()
    assert found == [(False, True), (True, True), (True, True), (False, True), (True, False), (True, False)]


def test_a_file_of_trees_becomes_a_document_with_those_trees(cli, rows):
    Path("a.mrg").write_text("* A notice\r\n" + TREE.replace(" (VP", "\r\n (VP (-NONE- *T*)") + "\r\n(())\r\n")
    assert cli("ingest", "trees", "a.mrg", "--corpus", "c").code == 0
    assert rows("select text, tree from sentences join trees using (sentence_id)") == [
        ("We left because it rained .", TREE)
    ]
    assert rows("select start_position, end_position, is_derived from constituents where label = 'SBAR'") == [
        (2, 5, False)
    ]
    assert altlexdb.ingest_trees("a.mrg", "c")["status"].to_list() == ["unchanged"]


def test_attached_trees_replace_derived_ones_and_the_labels_follow(db, rows):
    Path("pairs.tsv").write_text("We left because it rained .\tWe left because it rained .\n")
    altlexdb.ingest_pairs("pairs.tsv", "c", tokenized=True)
    assert altlexdb.mine("c")["phrase"].to_list() == ["because"]
    Path("a.ptb").write_text("(S (X (PRP We) (VBD left)) (X (IN because) (X (PRP it) (VBD rained))) (. .))")
    altlexdb.ingest_trees("a.ptb", "c", attach=True)
    assert rows("select distinct is_derived from constituents") == [(False,)]
    assert (
        rows("select left_sibling, right_sibling from candidate_rules where phrase = 'because'") == [(False, False)] * 2
    )
    assert rows("from distant_labels") == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{TREE}\n(S (NP (NN rain))", "line 2: this tree is never closed"),
        (f"{TREE})", "line 1: '\\)' stands outside"),
        ("(S (NN rain)\nfell)", "line 2: 'fell' has no tag"),
        ("(S (rain))", "needs both a tag and a word"),
        ("(S " * (MAX_DEPTH + 1), "nested more than"),
    ],
    ids=["unclosed", "overclosed", "untagged", "wordless", "deep"],
)
def test_faulty_trees_are_named_by_line(db, text, message):
    with pytest.raises(AltlexError, match=message):
        read(text)


def test_any_brackets_are_refused_or_read_the_same_by_python_and_sql(con):
    pieces = st.sampled_from(
        ["(", ")", "(NP ", "(NN a)", "(-LRB- -LRB-)", "(-NONE- *)", "(S=2 ", "b ", "\n", "\xa0", "# "]
    )

    @settings(max_examples=300)
    @given(st.lists(pieces, max_size=8).map(lambda inner: f"(S {''.join(inner)})"))
    @example("(S (CD 1\xa01/2) (NN a))")
    def check(text):
        try:
            trees = read(text)
        except AltlexError as error:
            assert "given.ptb, line" in str(error)
            return
        for tree in trees:
            assert read(tree.brackets)[0][:2] == tree[:2]
            seen[tree.brackets] = [tag for tag, _ in tree.leaves]

    seen = {}
    check()
    con.execute("create temp table given as select unnest($1) as sentence_id, unnest($1) as tree", [list(seen)])
    words = con.sql("from tree_constituents('given') where is_word")
    assert dict(words.aggregate("sentence_id, list(label order by start_position)").fetchall()) == seen
    assert seen["(S (CD 1\xa01/2) (NN a))"] == ["CD", "NN"]
