"""CoNLL-U, CoreNLP, parallel pairs and the published layouts. All sentences are model-written."""

import contextlib
import json
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import altlexdb
from altlexdb import AltlexError
from altlexdb.readers.conllu import read_conllu
from altlexdb.readers.files import input_file

CONLLU = """\
# newdoc id = storm
# text = Floods are caused by rain.
1 Floods flood NOUN NNS _ 3 nsubj:pass _ _
2 are be AUX VBP _ 3 aux:pass _ _
3 caused cause VERB VBN _ 0 root _ _
4 by by ADP IN _ 5 case _ _
5 rain rain NOUN NN _ 3 obl:agent _ SpaceAfter=No
6 . . PUNCT . _ 3 punct _ _

# newpar
1 It it PRON PRP _ 4 nsubj _ _
2-3 isn't _ _ _ _ _ _ _ _
2 is be AUX VBZ _ 4 cop _ _
3 n't not PART RB _ 4 advmod _ _
3.1 very very ADV RB _ _ _ _ _
4 rare rare ADJ JJ _ 0 root _ _
"""
CONLLU = "".join(line if line[0] == "#" else line.replace(" ", "\t") for line in CONLLU.splitlines(True))


def test_conllu_keeps_its_parse_and_rules_see_one_scheme(db, rows):
    Path("a.conllu").write_text(CONLLU, "utf-8-sig", newline="\r\n")
    altlexdb.ingest_conllu("a.conllu", "c")
    assert rows("select name, text, scheme from documents") == [
        ("storm", "Floods are caused by rain.\n\nIt isn't rare", "ud")
    ]
    assert rows("select text, head, dep from syntax order by sentence_id, position") == [
        ("Floods", 2, "nsubjpass"), ("are", 2, "auxpass"), ("caused", None, "ROOT"), ("by", 2, "agent"),
        ("rain", 3, "pobj"), (".", 2, "punct"),
        ("It", 1, "nsubj"), ("is", None, "ROOT"), ("n't", 1, "neg"), ("rare", 1, "attr"),
    ]  # fmt: skip
    assert altlexdb.ingest_conllu("a.conllu", "c")["status"].item() == "unchanged"
    Path("a.conllu").write_text(CONLLU.replace("flood\t", "deluge\t"))
    assert altlexdb.ingest_conllu("a.conllu", "c")["status"].item() == "reparsed"
    assert rows("select lemma from tokens where text = 'Floods'") == [("deluge",)]


def test_conllu_round_trip(ingest, rows):
    ingest({"a b": "Rain in  Oslo\r\ncaused floods. We didn't go.\n\nThe end", "b": "\n Café\u00a0shut.\nSo | sad. "})
    Path("fr.conllu").write_text(
        "1-2 du _ _ _ _ _ _ _ _\n1 de de ADP _ _ 3 case _ _\n2 le le DET _ _ 3 det _ _\n".replace(" ", "\t")
        + "3\tvin\tvin\tNOUN\t_\t_\t0\troot\t_\t_\n"
    )
    altlexdb.ingest_conllu("fr.conllu", "c")
    altlexdb.export("c", "out.conllu")
    altlexdb.ingest_conllu("out.conllu", "again")
    query = """
        select name, d.text, scheme, t.* exclude (sentence_id, text)
        from tokens as t join sentences using (sentence_id) join documents as d using (document_id)
        where corpus = ? order by name, t.start_char, t.position
    """
    assert rows(query, "again") == rows(query, "c")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\tNNS\t", "\t", "line 3: a CoNLL-U line has 10"),
        ("\n\n# newpar", "", "line 9: the word's id is '1'"),
        ("\t5\tcase", "\t9\tcase", "a head is 9"),
        ("\t3\tobl", "\t4\tobl", "cycle"),
        ("\n\n# newpar", "\n# newpar", "line 9: a comment stands among words"),
        ("2-3\t", "2-9\t", "ends before word 9"),
        pytest.param("\t5\tcase", "\t" + "9" * 5000 + "\tcase", "the head is '999", id="huge head"),
    ],
)
def test_bad_conllu(tmp_path, old, new, message):
    (tmp_path / "a.conllu").write_text(CONLLU.replace(old, new))
    with pytest.raises(AltlexError, match=message):
        list(read_conllu(input_file(tmp_path / "a.conllu")))


PIECES = [
    "\t",
    "\n",
    "\n\n",
    "#",
    "-",
    ".",
    "_",
    "0",
    "1",
    "9",
    "a",
    "=",
    " ",
    "²",
    "SpacesAfter=",
    "\\u00a0",
    "\\",
    "|",
]
EDITS = st.tuples(st.integers(0, len(CONLLU)), st.integers(0, 30), st.lists(st.sampled_from(PIECES), max_size=3))


@settings(max_examples=400)
@given(st.lists(EDITS, min_size=1, max_size=3))
def test_damaged_conllu_is_read_or_refused(tmp_path_factory, edits):
    path, text = tmp_path_factory.getbasetemp() / "fuzzed.conllu", CONLLU
    for place, length, pieces in edits:
        text = text[:place] + "".join(pieces) + text[place + length :]
    path.write_text(text, "utf-8")
    with contextlib.suppress(AltlexError):
        for document in read_conllu(input_file(path)):
            for tokens, _ in document.parse.sentences:
                assert tokens and all(document.text[t.start_char : t.end_char] == t.text for t in tokens)
                assert all(t.head is None or 0 <= t.head < len(tokens) for t in tokens)


def test_corenlp_counts_code_points_and_keeps_trees(db, rows):
    def token(word, text, begin, end, tag):
        return {
            "word": word,
            "originalText": text,
            "characterOffsetBegin": begin,
            "characterOffsetEnd": end,
            "pos": tag,
        }

    sentence = {
        "parse": "(ROOT\n  (S (NN 😀) (-LRB- -LRB-) (VBZ helps)))",
        "basicDependencies": [
            {"dep": "ROOT", "governor": 0, "dependent": 3},
            {"dep": "nsubj", "governor": 3, "dependent": 1},
        ],
        "tokens": [
            token("😀", "😀", 0, 2, "NN"),
            token("-LRB-", "(", 3, 4, "-LRB-"),
            token("helps", "helps", 4, 9, "VBZ"),
        ],
    }
    Path("a.txt.json").write_text(json.dumps({"sentences": [sentence]}))
    altlexdb.ingest_corenlp("a.txt.json", "c")
    assert rows("select name, text from documents") == [("a", "😀 (helps")]
    assert rows("select start_char, pos, head from tokens") == [(0, "NOUN", 2), (2, "PUNCT", None), (3, "VERB", None)]
    assert rows("select tree from trees") == [("(ROOT (S (NN 😀) (-LRB- -LRB-) (VBZ helps)))",)]
    Path("b.json").write_text('{"text": "x"}')
    with pytest.raises(AltlexError, match="'sentences' is missing"):
        altlexdb.ingest_corenlp("b.json", "c")
    sentence["tokens"][1]["lemma"] = ["x"]
    Path("b.json").write_text(json.dumps({"sentences": [sentence]}))
    with pytest.raises(AltlexError, match=r"b\.json: not CoreNLP's JSON output: sentences\.0\.tokens\.1\.lemma"):
        altlexdb.ingest_corenlp("b.json", "c")


def test_both_published_layouts(db, rows):
    with zipfile.ZipFile("train.tsv.zip", "w") as archive:
        archive.writestr("train.tsv", '1\t" We left\tbecause of\train .\t\tDue to\train we left .\r\n')
    Path("dev.tsv").write_bytes(
        b"prevWords\taltlex\tcurrWords\tlabel\r\nRain\tled to\tfloods .\t2\r\nHe\tmade\ttea .\t0\r\n"
    )
    for _ in range(2):
        altlexdb.ingest_altlex(["train.tsv.zip", "dev.tsv"], "c", parse=False)
    assert rows(
        "select text[start_char + 1 : end_char], is_causal, direction "
        "from connective_labels join documents using (document_id) order by document_id"
    ) == [("because of", True, None), ("Due to", True, None), ("led to", True, "result"), ("made", False, None)]
    assert rows("select pair_number, source_text from aligned_passages") == [(1, '" We left because of rain .')]


def test_pair_numbers_follow_the_file_through_edits(db, rows):
    for lines in (["a\tb", "c\td", "e\tf"], ["x\ty", "c\td", "e\tz"], ["x\ty", "", "e\tz"]):
        Path("p.tsv").write_text("\n".join(lines))
        altlexdb.ingest_pairs("p.tsv", "c", parse=False)
        expected = [(n, *line.split("\t")) for n, line in enumerate(filter(None, lines), 1)]
        assert rows("select pair_number, source_text, target_text from aligned_passages order by 1") == expected
    Path("p.tsv").write_text("a\tb\nalone\n")
    with pytest.raises(AltlexError, match="line 2: the target passage is missing"):
        altlexdb.ingest_pairs("p.tsv", "c")
