import re
import shutil
from collections import Counter
from math import log
from pathlib import Path

import duckdb
import pytest
from hypothesis import given
from hypothesis import strategies as st

import altlexdb
from altlexdb import AltlexError
from altlexdb.alignment import words
from altlexdb.locations import DATA
from altlexdb.mining import connectives
from altlexdb.readers.files import input_file
from altlexdb.readers.parallel import read_pairs

PAIRS = [
    ("I was late due to traffic .", "I was late because of traffic ."),
    ("The bridge collapsed as a result of poor maintenance .", "The bridge collapsed due to poor maintenance ."),
    ("The mine closed . As a result , the town shrank .", "The mine closed . Therefore , the town shrank ."),
    ("The painter lived there prior to the war .", "The painter lived there before the war ."),
    (
        "The dam blocked the river , causing the valley to flood .",
        "The dam blocked the river , so the valley flooded .",
    ),
    ("The cake was so good .", "The cake was very good ."),
    ("The trains stopped because the drivers left .", "The trains stopped but the drivers left ."),
    ("The delay may have been caused by a signal .", "The delay happened because of a signal ."),
    ("The crew left as the ship sank .", "The crew left because the ship sank ."),
    ("The crew slept as the ship sailed .", "The crew slept while the ship sailed ."),
    ("The mayor purchased the old mill .", "The mayor bought the old mill ."),
]
LABELS = [
    (1, "due to", "because of", True, "reason"),
    (2, "as a result of", "due to", True, "reason"),
    (3, "as a result", "therefore", True, "result"),
    (4, "prior to", "before", False, None),
    (5, "causing", "so", True, "result"),
    (8, "caused by", "because of", True, "reason"),
    (9, "as", "because", True, "reason"),
    (10, "as", "while", False, None),
]
RULES = ["is_short", "has_content", "left_sibling", "right_sibling", "no_auxiliary", "no_name_or_punctuation"]


def ingest_pairs(pairs, corpus="c", **options):
    Path(f"{corpus}.tsv").write_text("".join(f"{source}\t{target}\n" for source, target in pairs))
    altlexdb.ingest_pairs(f"{corpus}.tsv", corpus, tokenized=True, **options)


def labels(corpus="c"):
    query = "select pair_number, source_phrase, target_phrase, is_causal, source_direction from distant_labels"
    return altlexdb.sql(f"{query} where corpus = ? order by all", [corpus]).rows()


@pytest.fixture(scope="module")
def mined_store(tmp_path_factory, empty_store):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("mined"))
        store = Path(shutil.copy(empty_store, "mined.duckdb")).absolute()
        ingest_pairs(PAIRS, parse=False, db=store)
        altlexdb.mine("c", db=store)
    return store


@pytest.fixture
def mined(db, mined_store):
    shutil.copy(mined_store, db)


def test_phrases_aligned_to_seeds_take_their_class_and_direction(mined):
    assert labels() == LABELS


def test_label_offsets_slice_to_their_phrases(mined, rows):
    sliced = rows(
        """
        select lower(source_text[source_start_char + 1 : source_end_char]),
            lower(target_text[target_start_char + 1 : target_end_char])
        from distant_labels join aligned_passages using (corpus, pair_number) order by pair_number
        """
    )
    assert sliced == [label[1:3] for label in LABELS]


def test_the_lexicon_counts_both_sides_and_ranks_by_confidence(mined):
    lexicon = altlexdb.mine("c")
    entries = lexicon.select("phrase", "causal", "noncausal", "causal_share", "direction", "is_seed").rows()
    assert entries[:2] == [("because of", 2, 0, 1, "reason", True), ("due to", 2, 0, 1, "reason", False)]
    assert ("as", 1, 1, 0.5, "reason", False) in entries
    assert lexicon.filter(phrase="prior to").select("causal_share", "example").rows() == [(0, PAIRS[3][0])]
    # The Wilson interval of 2 in 2 starts at 2 / (2 + 1.96²).
    assert lexicon["confidence"][0] == pytest.approx(2 / 5.8416, abs=1e-3)


@pytest.mark.parametrize(
    ("pair", "start", "end", "phrase", "failed"),
    [
        (1, 3, 5, "due to", []),
        (2, 3, 10, None, ["is_short", "right_sibling", "no_name_or_punctuation"]),
        (4, 5, 6, "to", ["has_content", "left_sibling"]),
        (11, 0, 2, "the mayor", ["left_sibling", "right_sibling"]),
        (11, 2, 6, "purchased the old mill", ["right_sibling"]),
        (8, 4, 7, "been caused by", ["no_auxiliary"]),
    ],
)
def test_each_rule_has_its_own_verdict(mined, pair, start, end, phrase, failed):
    [verdict] = altlexdb.sql(
        """
        with tried as (
            select corpus, pair_id, 'source' as side, ? as start_position, ? as end_position, false as holds_seed
            from pairs where pair_number = ?
        )
        from phrase_rules('tried')
        """,
        [start, end, pair],
    ).to_dicts()
    assert verdict["phrase"] == phrase or phrase is None
    assert [rule for rule in RULES if not verdict[rule]] == failed
    assert verdict["accepted"] == (not failed)


def test_candidate_rules_show_why_a_phrase_was_rejected(mined, rows):
    assert rows(f"from candidate_rules where accepted <> ({' and '.join(RULES)})") == []
    query = "select no_auxiliary, accepted from candidate_rules where pair_number = 8 and phrase = 'been caused by'"
    assert rows(query) == [(False, False)]


def test_editing_the_seeds_changes_every_view_at_once(mined, db, rows):
    before = rows("select causal from kld_scores where phrase = 'due to'")
    with duckdb.connect(db) as con:
        con.execute("delete from seeds where phrase in ('because', 'as a result of')")
        con.execute("update seeds set is_causal = true, direction = 'result' where phrase = 'before'")
        con.execute("insert into seeds (phrase, direction) values (' Caused  BY', 'reason')")
    changed = {label[0]: label[1:] for label in labels()}
    assert 1 not in changed
    assert 9 not in changed
    assert changed[4] == ("prior to", "before", True, "result")
    assert changed[8][0] == "caused by"
    assert rows("select causal from connective_lexicon where phrase = 'prior to'") == [(1,)]
    assert rows("from candidate_rules where seed = 'because'") == []
    assert rows("select causal from kld_scores where phrase = 'due to'") != before
    with duckdb.connect(db) as con:
        con.execute("delete from seeds")
    assert labels() == []
    assert altlexdb.mine("c").is_empty()


def test_editing_a_pair_replaces_only_its_results(mined, rows):
    ingest_pairs(PAIRS, "d")
    ingest_pairs([("I was late owing to traffic .", PAIRS[0][1]), *PAIRS[1:3]], "d")
    assert altlexdb.align_words("d")["newly_aligned"].item() == 3
    altlexdb.mine("d")
    ingest_pairs(PAIRS[:3], "d")
    assert labels("d") == LABELS[1:3]
    assert rows("select pairs, mined from mining_status where corpus = 'd'") == [(3, 2)]
    altlexdb.mine("d")
    assert labels("d") == LABELS[:3]
    assert labels() == LABELS
    assert altlexdb.check().is_empty()


def test_batches_and_the_order_of_pairs_change_nothing(mined, monkeypatch, rows):
    monkeypatch.setattr(connectives, "_BATCH_SIZE", 600)
    monkeypatch.setattr(words, "_BATCH_SIZE", 50_000)
    ingest_pairs(PAIRS[::-1], "d")
    altlexdb.mine("d")
    assert [(len(PAIRS) + 1 - number, *rest) for number, *rest in labels("d")[::-1]] == LABELS
    scores = "select * exclude (corpus) from kld_scores where corpus = ? order by all"
    assert rows(scores, "d") == rows(scores, "c")


def test_links_from_another_aligner_are_replaced(mined, db, rows):
    before = rows("from word_links order by all")
    with duckdb.connect(db) as con:
        con.execute("update aligned_pairs set aligner = 'older'; update pair_links set target_position = 0")
    altlexdb.mine("c")
    assert rows("from word_links order by all") == before
    assert labels() == LABELS


def expected_divergences(aligned, phrase):
    """Equations 3 to 6, counted one reading at a time."""
    readings = [(one, other, kind) for a, b, kind in aligned for one, other in ((a, b), (b, a))]

    def chance(*kinds):
        given = [one for one, other, kind in readings if kind in kinds and other != phrase]
        return (given.count(phrase) + 1) / (len(given) + 1)

    def signed(p, q):
        divergence = p * log(p / q) + (1 - p) * log((1 - p) / (1 - q))
        return -divergence if p < q else divergence

    return (
        signed(chance("causal"), chance("noncausal", "other")),
        signed(chance("noncausal"), chance("causal", "other")),
    )


def divergences(con, aligned):
    con.execute("create or replace temp table given as from classed_phrases limit 0")
    con.executemany("insert into given values ('c', ?, ?, ?, ?)", [(*key, n) for key, n in Counter(aligned).items()])
    found = con.sql("select phrase, causal, noncausal, p1, p2, q1, q2 from phrase_divergences('given')").fetchall()
    return {phrase: values for phrase, *values in found}


def test_divergences_match_a_worked_example(db):
    aligned = [("due to", "because", "causal")] * 3 + [("because", "because", "causal"), ("yet", "but", "noncausal")]
    aligned += [("due to", "set to", "other")] + [("the", "the", "other")] * 4
    with duckdb.connect(db) as con:
        found = divergences(con, aligned)["due to"]
    # Of 8 causal readings, 5 lack "due to" on the other side and 3 of those have it. So p1 = (3 + 1) / (5 + 1).
    assert found[2:] == pytest.approx([4 / 6, 1 / 3, 2 / 12, 5 / 15])
    assert found[:2] == pytest.approx([2 / 3 * log(4) + 1 / 3 * log(0.4), 0])


def test_divergences_match_a_direct_count(db):
    phrases, kinds = st.sampled_from("abcd"), ["causal", "noncausal", "other"]

    @given(st.lists(st.tuples(phrases, phrases, st.sampled_from(kinds)), max_size=20))
    def check(aligned):
        aligned = aligned + [("x", "y", kind) for kind in kinds] + [("z", "z", kind) for kind in kinds]
        for phrase, found in divergences(con, aligned).items():
            assert found[:2] == pytest.approx(expected_divergences(aligned, phrase), abs=1e-12)

    with duckdb.connect(db) as con:
        check()


def test_kld_scores_cover_labelled_and_other_phrases(mined, rows):
    classed = rows("select source_phrase, target_phrase, class, occurrences from classed_phrases")
    assert {("purchased", "bought", "other", 1), ("due to", "because of", "causal", 1)} <= set(classed)
    assert [row for row in classed if "due" in row[0].split() and row[2] == "other"] == []
    aligned = [row[:3] for row in classed for _ in range(row[3])]
    scores = {phrase: values for phrase, *values in rows("select phrase, causal, noncausal from kld_scores")}
    assert set(scores) == {phrase for row in classed for phrase in row[:2]}
    for phrase, found in scores.items():
        assert found == pytest.approx(expected_divergences(aligned, phrase))
    assert max(scores, key=lambda phrase: scores[phrase][0]) in ("due to", "because of")


def test_the_training_layout_round_trips(mined, cli, rows):
    assert cli("export", "c", "train.tsv", "--format", "altlex").code == 0
    lines = Path("train.tsv").read_bytes().decode().split("\r\n")
    assert lines[0] == "1\tI was late\tdue to\ttraffic .\tI was late\tbecause of\ttraffic ."
    assert lines[3] == "0\tThe painter lived there\tprior to\tthe war .\tThe painter lived there\tbefore\tthe war ."
    altlexdb.ingest_altlex("train.tsv", "back")
    read = rows(
        "select lower(text[start_char + 1 : end_char]), is_causal "
        "from connective_labels join documents using (document_id) order by document_id"
    )
    assert read == [(phrase, row[3]) for row in LABELS for phrase in row[1:3]]
    texts = "select source_text, target_text from aligned_passages where corpus = 'back' order by pair_number"
    assert rows(texts) == [PAIRS[label[0] - 1] for label in LABELS]
    altlexdb.mine("back")
    altlexdb.export("back", "again.tsv", format="altlex")
    assert Path("again.tsv").read_bytes() == Path("train.tsv").read_bytes()


def test_the_sample_gives_a_lexicon(db):
    altlexdb.ingest_pairs(DATA / "sample" / "pairs.tsv", "sample")
    found = altlexdb.mine("sample").filter(is_seed=False)
    assert {"due to", "owing to", "thanks to", "in order to"} <= set(found.filter(causal_share=1)["phrase"])
    assert "prior to" in found.filter(causal_share=0)["phrase"]


def test_what_cannot_be_mined_is_refused(ingest):
    ingest({"a": "Rain fell."}, "texts", parse=False)
    ingest_pairs([PAIRS[0], ("word " * 1001, "word")], "long", parse=False)
    for corpus, message in [("texts", "has no pairs"), ("absent", "no corpus named"), ("long", "pair 2 of 'long'")]:
        with pytest.raises(AltlexError, match=message):
            altlexdb.mine(corpus)
    with pytest.raises(AltlexError, match="altlexdb mine"):
        altlexdb.export("long", "train.tsv", format="altlex")
    assert not Path("train.tsv").exists()


@pytest.mark.parametrize(
    ("line", "message"),
    [("Only one side.", "target passage is missing"), ("\tNo source.", "source passage is missing"), ("a\tb\tc", "3")],
)
def test_a_faulty_pair_is_named_by_its_line(cli, line, message):
    Path("pairs.tsv").write_text(f"One.\tTwo.\n\n{line}\n")
    result = cli("ingest", "pairs", "pairs.tsv", "--corpus", "c")
    assert result.code == 1
    assert "pairs.tsv, line 3" in result.err
    assert message in result.err


def test_a_spreadsheets_quotes_are_removed_and_quotation_marks_kept(db, rows):
    Path("saved.tsv").write_text('"1"\t"We left , "\t"so"\t""" No "" won"\t" We left "\tso\t"\n')
    altlexdb.ingest_altlex("saved.tsv", "c", parse=False)
    assert rows("select source_text, target_text from aligned_passages") == [
        ('We left , so " No " won', '" We left " so "')
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("plain.tsv", "One, two.\tUno.\n"),
        ("turned.tsv", "Target\tSource\r\nUno.\tOne, two.\r\n"),
        ("saved.csv", '\ufeffMy pairs\nid;source;target\n7;"One, two.";Uno.\n'),
        ("pairs.jsonl", '{"source": "One, two.", "target": "Uno."}\n'),
    ],
)
def test_pairs_are_read_from_tables_too(db, name, content):
    Path(name).write_bytes(content.encode())
    assert [passage.text for passage in read_pairs(input_file(name), tokenized=False)] == ["One, two.", "Uno."]


def test_a_counterpart_may_hold_a_shared_verb_or_swap_the_arguments(db, rows):
    ingest_pairs(
        [
            ("The king died of fever .", "The king died because of fever ."),
            ("The storm led to floods .", "Floods happened because of the storm ."),
            ("He wrote nine plays .", "He subsequently wrote nine plays ."),
        ]
    )
    altlexdb.mine("c")
    assert labels() == [(1, "died of", "because of", True, "reason"), (2, "led to", "because of", True, "result")]
    assert rows("select distinct target_direction from distant_labels") == [("reason",)]


def test_a_filter_on_corpus_reaches_every_scan_of_the_words(mined, db, rows):
    # With one corpus in the table, the planner would drop the filter.
    with duckdb.connect(db) as con:
        con.execute("insert into pair_words select * replace ('d' as corpus) from pair_words")
    for view in ("candidate_rules", "connective_lexicon", "kld_scores"):
        [(_, plan)] = rows(f"explain (format json) from {view} where corpus = 'c'")
        scans = re.findall(r'\{[^{}]*"Table": "[^"]*pair_words"[^{}]*\}', plan)
        assert scans
        assert all("corpus = 'c'" in scan for scan in scans)
