import json
import random
import re

import duckdb
import polars as pl
import pytest

import altlexdb
from altlexdb import AltlexError
from altlexdb.crowd.annotations import store_spans
from altlexdb.store.connection import writing

# Each token is word/lemma/pos. The text joins the words with spaces.
STORM = [
    "Storms/storm/NOUN led/lead/VERB very/very/ADV quickly/quickly/ADV to/to/ADP floods/flood/NOUN ./././PUNCT",
    "Rain/rain/NOUN leads/lead/VERB to/to/ADP mud/mud/NOUN in/in/ADP O'Café/O'Café/PROPN",
]


def load(db, corpus, sentences):
    lines = [f"# newdoc id = {corpus}1"]
    for sentence in sentences:
        tokens = [token.split("/") for token in sentence.split()]
        lines.append("# text = " + " ".join(token[0] for token in tokens))
        for n, token in enumerate(tokens, 1):
            lines.append(f"{n}\t{token[0]}\t{token[1]}\t{token[-1]}\t_\t_\t{n - 1}\t{'dep' if n > 1 else 'root'}\t_\t_")
        lines.append("")
    path = db.parent / f"{corpus}.conllu"
    path.write_text("\n".join(lines) + "\n", "utf-8")
    altlexdb.ingest_conllu(path, corpus)


@pytest.fixture
def storm(db):
    load(db, "c", STORM)


def matches(pattern, *arguments, **options):
    return altlexdb.find(pattern, *arguments, **options)["match"].to_list()


def test_the_core_of_cql(storm):
    for pattern, expected in {
        '[lemma="lead"] []{0,3} "to" [pos="NOUN"]': ["led very quickly to floods", "leads to mud"],
        '[lemma="lead"] []{0,1} "to"': ["leads to"],
        '"rain"': [],
        '"rain"%c': ["Rain"],
        '"r.in" %c': ["Rain"],
        '"lea"': [],
        '"le.*"': ["led", "leads"],
        '"\\."': ["."],
        '"."%l': ["."],
        '[word=="."]': ["."],
        '"o\'cafe"%cd': ["O'Café"],
        '[pos="NOUN" & word!="[A-Z].*"]': ["floods", "mud"],
        '[word="mud" | pos="ADV" & word="very"]': ["very", "mud"],
        '[(word="mud" | pos="ADV") & !word="very"]': ["quickly", "mud"],
        '[entity!="PERSON" & entity="" & tag!="NN"] "mud"': ["to mud"],
        '[entity=".*"] [entity!=".+"] [lemma!="[a-z]+"]': ["to floods .", "mud in O'Café"],
        '"led" [] []? [] "floods"': ["led very quickly to floods"],
        '"led" [pos="ADV"]+ "to"': ["led very quickly to"],
        '("to" "mud" | "very") []': ["very quickly", "to mud in"],
        "“to” 'mud' within s;": ["to mud"],
        '"\\." "Rain"': [],
        '[] "Rain"': [],
        '"\'; drop table tokens; --"': [],
    }.items():
        assert matches(pattern) == expected, pattern


def test_lines_have_context_and_document_offsets(storm, rows):
    [(text,)] = rows("select text from documents")
    [hit] = altlexdb.find('"to" "mud"', context=6).to_dicts()
    assert (hit["left"], hit["match"], hit["right"]) == ("leads", "to mud", "in O'")
    assert text[hit["start_char"] : hit["end_char"]] == "to mud"
    assert altlexdb.find('"Rain"')["left"].item() == ""


def test_counts_and_nested_hits(storm):
    assert altlexdb.find('[pos="VERB|ADP"]', count="word").rows() == [("to", 2), ("in", 1), ("leads", 1), ("led", 1)]
    assert altlexdb.find('[pos="NOUN"] "le.*"', count="pos").rows() == [("NOUN VERB", 2)]
    assert altlexdb.find('"to"', count="document").rows() == [("c", "c1", 2)]
    assert matches('[pos="ADV"]+') == ["very", "very quickly", "quickly"]
    assert matches('[pos="ADV"]+', keep="longest") == ["very quickly"]
    assert matches('[pos="ADV"]+', keep="shortest") == ["very", "quickly"]
    assert matches("[]", limit=1) == ["Storms"]


def test_a_corpus_limits_the_search(db, storm):
    load(db, "it's", STORM[1:])
    assert altlexdb.find('"to"', count="corpus").rows() == [("c", 2), ("it's", 1)]
    assert altlexdb.find('"to" []', "it's", count="lemma").rows() == [("to mud", 1)]
    with pytest.raises(AltlexError, match="no corpus named 'x'"):
        altlexdb.find('"to"', "x")


def test_within(storm, rows):
    [(document, sentence)] = rows("select document_id, sentence_id from sentences where position = 0")
    pieces = [{"start_char": 0, "end_char": 6}, {"start_char": 27, "end_char": 33}]
    spans = pl.DataFrame(
        {"worker": ["a", "b"], "label": ["X", "Y"], "start_char": [0, 27], "end_char": [33, 33]}
    ).with_columns(document_id=document, fragments=pl.Series([pieces, None]))
    with writing() as con:
        store_spans(con, spans, source="crowd")
        con.execute(
            "insert into relations (relation_id, sentence_id, model, start_char, end_char, direction, probability) "
            "values (1, ?, 'm', 7, 26, 'result', 1)",
            [sentence],
        )
        con.execute(
            "insert into arguments (relation_id, model, role, start_char, end_char, text) "
            "values (1, 'm', 'cause', 0, 6, 'Storms'), (1, 'm', 'effect', 27, 33, 'floods')"
        )
    assert matches('"to"', within="connective") == ["to"]
    assert matches('"to" []', within="connective") == []
    assert matches("[]", within="cause") == ["Storms"]
    assert matches("[] within <effect/>", "c") == ["floods"]
    assert matches("[]", within="crowd") == ["Storms", "floods"]
    assert matches("[]", within="crowd", label="y") == ["floods"]
    assert matches("[]", within="expert") == matches("[]", within="consensus") == []


def test_the_command(db, storm, cli, ingest):
    assert cli("find", '"to"', "--context", "19").out.splitlines()[2:] == [
        "c1        s led very quickly  to     floods .",
        "c1                Rain leads  to     mud in O'Café",
    ]
    assert json.loads(cli("find", '"to"', "--count", "--format", "json").out) == [{"word": "to", "hits": 2}]
    query = cli("find", '"to" [pos="NOUN"]+', "--corpus", "c", "--sql").out
    with duckdb.connect(db, read_only=True) as con:
        assert [row[3] for row in con.execute(query).fetchall()] == ["to floods", "to mud"]
    failed = cli("find", '"to" [pos=NOUN]')
    assert failed.code == 1
    assert failed.err.splitlines() == [
        "error: pattern, character 11: expected a value in quotes",
        '  "to" [pos=NOUN]',
        "            ^",
    ]
    ingest({"new": "More mud."}, parse=False)
    assert "1 documents are not parsed" in cli("find", '"mud"').err


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ("", "character 1: expected a token"),
        ("lead to", 'character 1: expected a token such as "word"'),
        ('"a" "b', "character 5: this quote is never closed"),
        ('[colour="a"]', "character 2: expected an attribute"),
        ('[word "a"]', "character 7: expected = or !="),
        ('[word="a" pos="b"]', "character 11: expected &, | or ]"),
        ('("a" "b"', "character 9: expected )"),
        ('"a" "("', "character 6: bad regular expression"),
        ('"a)(b"', "character 2: bad regular expression"),
        ('"a"%x', "character 4: expected the flags"),
        ('"a"{3,1}', "character 5: the larger count comes second"),
        ('"a"{1 2}', "character 5: expected a count"),
        ('"a"{5000}', "at most 1,000"),
        ('"a"? []*', "every token is optional"),
        ('"a" ("b"?)+', "character 11: what is repeated must match"),
        ('"a" within nothing', "choose from: connective"),
        ("(" * 5000, "character 13: parentheses may nest at most 12 deep"),
        ("[" + "(" * 5000, "nest at most 12 deep"),
        ("[] " * 41, "at most 40 tokens"),
        ("[" + 'pos="a"|' * 300 + "]", "at most 200 values"),
        ("a" * 30_000, "at most 20,000 characters"),
    ],
    ids=lambda value: value[:20],
)
def test_errors_point_to_their_place(pattern, message):
    with pytest.raises(AltlexError, match=re.escape(message)):
        altlexdb.find_sql(pattern)


def test_the_deepest_pattern_makes_a_short_query(storm):
    pattern = "(" * 12 + '[pos="ADV"]' + ")+" * 12
    assert altlexdb.find_sql(pattern).count("MATERIALIZED") < 30
    assert matches(pattern) == ["very", "very quickly", "quickly"]


def random_pattern(chance, depth):
    """The same pattern as CQL, and as a Python regular expression over one letter for each token."""
    if depth and chance.random() < 0.75:
        cql, expression = zip(*(random_pattern(chance, depth - 1) for _ in range(chance.randint(2, 3))), strict=True)
        sign = chance.choice(["", "", "|"])
        cql, expression = f"({sign.join(cql)})", f"(?:{sign.join(expression)})"
    else:
        cql, expression = chance.choice(
            [('"a"', "a"), ('"b"', "b"), ('"C"%c', "c"), ("[]", "."), ("[]", "."), ('[word!="a"]', "[^a]")]
        )
    repeat = chance.choice([""] * 8 + ["?", "*", "+", "{2}", "{0,2}", "{2,}", "{1}", "{1,3}"])
    return cql + repeat, expression + repeat


def test_random_patterns_match_what_python_does(db, rows):
    chance = random.Random(0)
    sentences = ["".join(chance.choices("abc", k=chance.randint(1, 8))) for _ in range(12)]
    load(db, "c", [" ".join(f"{letter}/{letter}/X" for letter in sentence) for sentence in sentences])
    ids = [row[0] for row in rows("select sentence_id from sentences order by 1")]
    compared = 0
    with duckdb.connect(db, read_only=True) as con:
        for _ in range(120):
            cql, expression = random_pattern(chance, 2)
            try:
                query = altlexdb.find_sql(cql)
            except AltlexError as error:
                assert re.search("is optional|must match at least one", str(error))
                continue
            expected = [
                (sentence_id, first, last)
                for sentence_id, sentence in zip(ids, sentences, strict=True)
                for first in range(len(sentence))
                for last in range(first, len(sentence))
                if re.fullmatch(expression, sentence[first : last + 1])
            ]
            assert [row[-3:] for row in con.execute(query).fetchall()] == expected, cql
            compared += bool(expected)
    assert compared > 50


def test_mangled_patterns_run_or_point_to_their_fault(db, storm):
    chance = random.Random(0)
    original = '[lemma="le.d" & !(pos!="V.*"%c)] []{0,3} ("to"|\'in\')+ "\\."? within s'
    ran = 0
    with duckdb.connect(db, read_only=True) as con:
        for _ in range(300):
            letters = list(original)
            for _ in range(chance.randint(1, 3)):
                at = chance.randrange(len(letters))
                letters[at : at + chance.randint(0, 2)] = chance.choice(["", *"\"'\\[](){}|&!=%*,;0 \n\0語²"])
            try:
                query = altlexdb.find_sql("".join(letters))
            except AltlexError as error:
                assert re.match("pattern, character|cannot search with within", str(error))
                continue
            con.execute(query).fetchall()
            ran += 1
    assert ran > 10
