"""The lexicons and the paper's features, on a parse that is spelled out."""

import math
from types import SimpleNamespace

import polars as pl
import pytest

import altlexdb
from altlexdb.lexicons import derive
from altlexdb.lexicons.tables import install_lexicons, shipped_lexicon
from altlexdb.store.connection import writing
from altlexdb.store.rows import registered

# The same parse in spaCy's scheme and in Universal Dependencies: word, lemma, pos, then (head, dep) twice.
PARSE = [
    ("Zorblat", "Zorblat", "PROPN", 1, "nsubj", 1, "nsubj"),
    ("said", "say", "VERB", None, "ROOT", None, "root"),
    ("storms", "storm", "NOUN", 3, "nsubj", 3, "nsubj"),
    ("forced", "force", "VERB", 1, "ccomp", 1, "ccomp"),
    ("farmers", "farmer", "NOUN", 3, "dobj", 3, "obj"),
    ("with", "with", "ADP", 4, "prep", 6, "case"),
    ("cattle", "cattle", "NOUN", 5, "pobj", 4, "nmod"),
]
TEXT = " ".join(word[0] for word in PARSE)


def features(db, scheme="spacy", phrase="forced"):
    with writing(db) as con:
        install_lexicons(con)
        con.execute("delete from tokens; delete from sentences; delete from documents; delete from framenet_counts")
        con.execute("insert into framenet_counts values ('force', 'verb', 16, 8, 0), ('say', 'verb', 5, 1, 4)")
        con.execute(
            "insert into documents (document_id, corpus, name, text, scheme) values (1, 'c', 'd', ?, ?)", [TEXT, scheme]
        )
        con.execute("insert into sentences values (1, 1, 0, 0, ?, ?)", [len(TEXT), TEXT])
        for position, (word, lemma, pos, *arcs) in enumerate(PARSE):
            start, entity = TEXT.index(word), "PERSON" if pos == "PROPN" else None
            con.execute(
                "insert into tokens (sentence_id, position, start_char, end_char, text, lemma, pos, head, dep, entity) "
                "values (1, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                [
                    position,
                    start,
                    start + len(word),
                    word,
                    lemma,
                    pos,
                    *(arcs[2:] if scheme == "ud" else arcs[:2]),
                    entity,
                ],
            )
        start = TEXT.index(phrase)
        found = con.execute(
            """
            with given as (select 0 as span_id, 'm' as model, 1 as sentence_id, ? as start_char, ? as end_char),
            known as (select 'm' as model, 'forced' as phrase, 0.01 as kld_causal, -0.002 as kld_noncausal)
            select feature, value from connective_features('given', 'known')
            """,
            [start, start + len(phrase)],
        ).fetchall()
    assert len(dict(found)) == len(found)
    return dict(found)


def test_each_feature_group_of_the_paper(db):
    found = features(db)
    before = [
        "wordnet:before:root=verb.communication",
        "wordnet:before:argument=noun.person",  # WordNet lacks the name, so this is its entity type
        "verbnet:before:root=say-37.7",
        "verbnet:before:root=indicate-78",
        "verbnet:before:argument=none",
    ]
    after = [
        "wordnet:after:root=noun.person",
        "wordnet:after:argument=noun.animal",
        "verbnet:after:root=none",
        "verbnet:after:argument=none",
    ]
    connective = ["conn=forced", "wordnet:connective:root=verb.social", "verbnet:connective:root=force-59"]
    assert found == pytest.approx(
        dict.fromkeys(["bias", *before, *after, *connective], 1)
        | {f"{b} & {a}": 1 / math.sqrt(5 * 4) for b in before for a in after}
        | {
            "framenet:connective:causal": 8 / 16 * math.log(8),
            "framenet:before:anticausal": 4 / 5 * math.log(4),
            "kld:causal": math.asinh(100) / 4,
            "kld:noncausal": math.asinh(-20) / 4,
        }
    )


def test_dependency_schemes_give_the_same_features(db):
    assert features(db, "ud") == features(db, "spacy")


def test_an_empty_section_has_the_category_none(db):
    found = features(db, phrase="Zorblat said")
    assert {"wordnet:before:root=none", "verbnet:before:argument=none", "conn=zorblat said"} <= set(found)
    assert not any(name.startswith("kld") for name in found)


def test_kld_of_labelled_pairs_follows_the_equations(db):
    pairs = [("because", "due to", True)] * 2 + [("because", "because", True), ("but", "yet", False)]
    examples = pl.DataFrame(
        [(n, phrase, causal, None) for n, (*sides, causal) in enumerate(pairs) for phrase in sides],
        {"example": pl.Int64, "phrase": pl.String, "is_causal": pl.Boolean, "direction": pl.String},
        orient="row",
    )
    others = pl.DataFrame({"source_phrase": "big", "target_phrase": "large", "class": "other", "occurrences": 9})
    with writing(db) as con, registered(con, given=examples, unlabelled=others):
        query = "select * exclude (causal_examples) from learned_phrases('given', 'unlabelled')"
        learned = con.sql(query).pl().rows_by_key("phrase", unique=True)
    # Of the four causal readings without "due to" in s2, two have it in s1; of the other twenty, none.
    p, q = (2 + 1) / (4 + 1), (0 + 1) / (20 + 1)
    assert learned["due to"][0] == pytest.approx(p * math.log(p / q) + (1 - p) * math.log((1 - p) / (1 - q)))
    assert learned["but"][0] < learned["due to"][0] and learned["but"][1] > learned["due to"][1]
    assert (learned["because"][2], learned["due to"][2]) == ("reason", None)


def test_shipped_lexicons_have_the_papers_examples():
    assert ("force", "force-59") in shipped_lexicon("verbnet_classes").rows()
    assert ("change", "verb", "verb.change") in shipped_lexicon("wordnet_categories").rows()
    counts = shipped_lexicon("framenet_counts").rows_by_key(["lemma", "word_class"], unique=True, named=True)
    cause, say = counts["cause", "verb"], counts["say", "verb"]
    assert cause["causal"] > cause["occurrences"] / 2 and say["anticausal"] > say["occurrences"] / 2


class Record(dict):
    __getattr__ = dict.__getitem__


def test_framenet_counts_frames_and_one_word_elements(monkeypatch):
    text = "Rain caused bad floods he said"
    tags = [(0, 4, "nn"), (5, 11, "VVD"), (12, 15, "jj"), (16, 22, "nns"), (23, 25, "PP"), (26, 30, "VVD")]
    frames = [
        Record(frameName="Causation", Target=[(5, 11)], FE=([(0, 4, "Cause"), (12, 22, "Effect")], {})),
        Record(frameName="Statement", Target=[(26, 30)]),
    ]
    annotated = Record(text=text, POS=tags, POS_tagset="PENN", annotationSet=[Record(), *frames])
    unannotated = Record(annotated, annotationSet=[Record()])
    document = Record(sentence=[annotated, unannotated])
    monkeypatch.setattr(derive, "framenet", SimpleNamespace(docs=lambda: [document]))
    monkeypatch.setattr(derive.WordNetLemmatizer, "lemmatize", lambda _, word, pos: word)
    assert sorted(derive.framenet_counts().rows()) == [
        ("bad", "adjective", 1, 0, 0),
        ("caused", "verb", 1, 1, 0),
        ("floods", "noun", 1, 0, 0),
        ("rain", "noun", 1, 1, 0),
        ("said", "verb", 1, 0, 1),
    ]


def test_lexicons_says_how_to_get_nltks_data(cli, monkeypatch):
    def missing():
        raise LookupError("not found")

    monkeypatch.setattr(derive, "framenet", SimpleNamespace(docs=missing))
    result = cli("lexicons")
    assert result.code == 1 and "nltk.downloader" in result.err


def test_changed_lexicons_remove_linear_scores(db, rows, monkeypatch):
    from altlexdb.lexicons import rebuild

    derivers = {name: lambda name=name: shipped_lexicon(name) for name in rebuild.DERIVERS}
    monkeypatch.setattr(rebuild, "DERIVERS", derivers)
    (db.parent / "l.tsv").write_text("We left\tbecause\tit rained .\t1\n")
    altlexdb.ingest_altlex("l.tsv", "l")
    altlexdb.evaluate("l", "linear")
    assert altlexdb.rebuild_lexicons()["same_as_shipped"].all()
    assert len(rows("from evaluations")) == 1
    derivers["verbnet_classes"] = lambda: shipped_lexicon("verbnet_classes").head(3)
    altlexdb.rebuild_lexicons("folder")
    assert pl.read_parquet("folder/verbnet_classes.parquet").height == 3 and rows("from evaluations")
    altlexdb.rebuild_lexicons()
    assert len(rows("from verbnet_classes")) == 3 and not rows("from evaluations")
