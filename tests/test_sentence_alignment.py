import shutil
from math import log
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import altlexdb
from altlexdb import AltlexError
from altlexdb.alignment import sentences, twins
from altlexdb.alignment.articles import Sentence, Twins, best_first, passage_pairs
from altlexdb.alignment.sentence_methods import TUNED
from altlexdb.alignment.sentence_scores import best_settings, score_passages
from altlexdb.alignment.sentence_wiknet import wiknet_terms
from altlexdb.alignment.wordnet_relations import word_similarities

FLOOD = "The river flooded the town because heavy rain fell for a week."
BRIDGE = "The stone bridge collapsed in the night, and the council built a ferry in spring."
SMOKE = "Smoke from the volcano closed the airport for three days."
ENGLISH = {
    "Flood": [FLOOD, "Historians dispute several medieval chronicles.", BRIDGE],
    "Volcano": [SMOKE, "Geologists measure tremors.", "Lava destroyed forty farms.", "Ash buried the coastal road."],
    "Zinc": ["Zinc is a metal."],
}
SIMPLE = {
    "Flood": [
        "The river flooded the town because rain fell for a week.",
        "The stone bridge collapsed in the night.",
        "The council built a ferry in spring.",
    ],
    "volcano": [SMOKE, "Many children like pictures.", "Lava destroyed forty farms and ash buried the coastal road."],
}
EXPECTED = [
    (1, FLOOD, SIMPLE["Flood"][0]),
    (2, BRIDGE, " ".join(SIMPLE["Flood"][1:])),
    (3, SMOKE, SMOKE),
    (4, " ".join(ENGLISH["Volcano"][2:]), SIMPLE["volcano"][2]),
]


@pytest.fixture(scope="module")
def parsed_store(tmp_path_factory, empty_store):
    folder = tmp_path_factory.mktemp("articles")
    shutil.copy(empty_store, folder / "parsed.duckdb")
    for corpus, articles in (("en", ENGLISH), ("simple", SIMPLE)):
        pl.DataFrame({"title": list(articles), "text": map(" ".join, articles.values())}).write_ndjson(
            folder / "a.jsonl"
        )
        altlexdb.ingest_text(folder / "a.jsonl", corpus, db=folder / "parsed.duckdb")
    return folder / "parsed.duckdb"


@pytest.fixture
def articles(db, parsed_store):
    shutil.copy(parsed_store, db)


def align(corpus="pairs", method="lexical", **options):
    passages = altlexdb.align_sentences("en", "simple", corpus, method=method, **options)
    return passages.select("pair_number", "source_text", "target_text").rows()


@pytest.mark.parametrize("method", TUNED)
def test_each_method_finds_copies_splits_and_merges(articles, method):
    assert align(method=method) == EXPECTED


def test_a_second_run_keeps_the_pairs_and_new_settings_replace_them(articles, rows, cli):
    align()
    before = rows("from pairs order by pair_number")
    assert cli("align", "sentences", "en", "simple", "--corpus", "pairs", "--method", "lexical").code == 0
    assert rows("from pairs order by pair_number") == before
    assert align(threshold=0.99) == [(1, SMOKE, SMOKE)]
    assert rows("select pair_id from pairs") == [(before[2][0],)]


def test_an_interrupted_run_resumes(articles, monkeypatch):
    monkeypatch.setattr(twins, "_TASK_SENTENCES", 1)
    monkeypatch.setattr(sentences, "_COMMIT_SECONDS", 0)
    align_task, seen = sentences.align_task, []

    def failing_once(batch, settings):
        seen.append(batch[0].title)
        if len(seen) == 2:
            raise KeyboardInterrupt
        return align_task(batch, settings)

    monkeypatch.setattr(sentences, "align_task", failing_once)
    with pytest.raises(KeyboardInterrupt):
        align()
    assert align() == EXPECTED
    assert seen == ["Flood", "Volcano", "Volcano"]


def test_duplicates_of_ingested_pairs_are_dropped(articles):
    Path("given.tsv").write_text(f"{SMOKE[:-1]} .\t{SMOKE[:-1].lower()} .\n")
    altlexdb.ingest_pairs("given.tsv", "pairs", tokenized=True, parse=False)
    assert [source for _, source, _ in align()] == [f"{SMOKE[:-1]} .", FLOOD, BRIDGE, EXPECTED[3][1]]


def test_pairs_that_are_ingested_later_displace_their_duplicates(articles, rows):
    align()
    Path("given.tsv").write_text(f"{SMOKE}\t{SMOKE}\n")
    altlexdb.ingest_pairs("given.tsv", "pairs", parse=False)
    stored = rows("select pair_number, source_text, method from aligned_passages order by pair_number")
    assert stored == [
        (1, SMOKE, "given"),
        (2, FLOOD, "lexical"),
        (3, BRIDGE, "lexical"),
        (4, EXPECTED[3][1], "lexical"),
    ]


def test_a_passage_too_long_to_mine_is_left_out():
    article = [Sentence(0, 5001, "", [], [], [], []), Sentence(5002, 5010, "", [], [], [], [])]
    assert passage_pairs(Twins(1, 2, "t", article, article), {(0, 0): 1, (1, 1): 1}) == [(5002, 5010, 5002, 5010, 1)]


@pytest.mark.extra
def test_workers_that_cannot_open_the_store_align_and_mine(ingest, rows):
    from distributed import Client

    for corpus, texts in (("en", ENGLISH), ("simple", SIMPLE)):
        ingest({title: " ".join(text) for title, text in texts.items()}, corpus, parse=False)
    with Client(n_workers=1, threads_per_worker=1, dashboard_address=None) as client:
        client.run(exec, "import duckdb, os; del duckdb.connect; os.chdir('/')")
        assert align(method="embedding", cluster=client.scheduler.address) == EXPECTED
        assert altlexdb.mine("pairs", cluster=client.scheduler.address)["phrase"].to_list() == ["because"]
        used = client.run(eval, "list(__import__('sys').modules)").popitem()[1]
    assert {"spacy", "onnxruntime", "altlexdb.alignment.word_model"} <= set(used)


def test_a_duplicate_returns_when_the_article_that_had_it_first_changes(ingest, rows):
    for corpus in ("en", "simple"):
        ingest({"A": SMOKE, "B": SMOKE}, corpus, parse=False)
    assert align() == [(1, SMOKE, SMOKE)]
    ingest({"A": "Zinc is a metal."}, "simple", parse=False)
    align()
    assert rows("select pair_number, title from aligned_passages") == [(1, "B")]


def test_bad_requests_store_nothing(articles, ingest, rows):
    ingest({"Other": "Text."}, "other", parse=False)
    for source, target, options, message in [
        ("en", "other", {}, "no title in common"),
        ("en", "en", {}, "two different"),
        ("en", "absent", {}, "no corpus named"),
        ("en", "simple", {"method": "magic"}, "no method"),
        ("en", "simple", {"penalty": 1}, "has no penalty"),
        ("en", "simple", {"threshold": 65}, "from -1 to 1"),
    ]:
        with pytest.raises(AltlexError, match=message):
            altlexdb.align_sentences(source, target, "pairs", **options)
    assert rows("from corpora where corpus = 'pairs'") == []


def test_articles_past_the_size_limit_are_refused(articles, monkeypatch):
    monkeypatch.setattr(twins, "MAX_SENTENCE_PAIRS", 10)
    with pytest.raises(AltlexError, match="'Volcano' has 4 and 3 sentences"):
        align()


def test_word_similarity_follows_wordnet():
    similarities = word_similarities(["car", "oak"], ["automobile", "car", "tree"])
    assert similarities == pytest.approx(np.array([[0.8, 1, 0], [0, 0, 0.5]]))


def test_wiknet_matches_the_equations_worked_by_hand():
    source = Sentence(0, 1, "", ["car", "stop"], ["NOUN", "VERB"], [1, 1], ["nsubj", "ROOT"])
    target = Sentence(
        0, 1, "", ["automobile", "stop", "zzz"], ["NOUN", "VERB", "ADV"], [1, 1, 1], ["nsubj", "ROOT", "x"]
    )
    rare, shared = log(3), log(2)
    matched = (0.8 + 0.5) * rare + (1 + 0.5) * shared
    expected = (matched / (1.5 * (rare + shared)) + matched / (1.5 * (2 * rare + shared))) / 2
    similarity, unmatched = wiknet_terms(Twins(1, 2, "t", [source], [target]), content_only=True)
    assert (similarity.item(), unmatched.item()) == pytest.approx((expected, 1 / 5))


def test_best_first_uses_no_sentence_twice():
    # One source sentence against target sentence 0, sentence 1, and both.
    assert best_first(np.array([[0.6, 0.5, 0.75]]), 0.4) == {(0, 0): 0.75, (0, 1): 0.75}
    assert best_first(np.array([[0.75, 0.5, 0.75]]), 0.4) == {(0, 0): 0.75}
    two_matches = np.array([[0.75, 0, 0.5], [0, 0.75, 0.5], [0.5, 0.5, 0.8]])
    assert best_first(two_matches, 0.4) == {(0, 0): 0.75, (1, 1): 0.75}


@given(st.sets(st.tuples(st.integers(0, 4), st.integers(0, 4))))
def test_passages_cover_each_link_once_and_nothing_else(links):
    article = [Sentence(i, i + 1, "", [], [], [], []) for i in range(5)]
    pairs = passage_pairs(Twins(1, 2, "t", article, article), dict.fromkeys(links, 1.0))
    assert sorted((s, t) for pair in pairs for s in range(*pair[:2]) for t in range(*pair[2:4])) == sorted(links)
    assert all(pair.source_end - pair.source_start <= 2 and pair.target_end - pair.target_start <= 2 for pair in pairs)


def test_scores_and_grid_search():
    units = pl.DataFrame(
        [("t", side, str(i), 10 * i, 10 * i + 10) for side in ("source", "target") for i in range(3)],
        ["title", "side", "unit", "start_char", "end_char"],
        orient="row",
    )
    links = pl.DataFrame({"title": "t", "source_unit": ["0", "1"], "target_unit": ["0", "1"]})
    passages = pl.DataFrame(
        [
            ("penalised-wiknet", 0.5, "t", 0, 15, 0, 10, 0.9),
            ("penalised-wiknet", 0.5, "t", 20, 30, 20, 30, 0.5),
            ("doc2vec", None, "t", 10, 20, 10, 20, 0.7),
            ("doc2vec", None, "t", 0, 10, 20, 30, 0.61),
        ],
        ["method", "penalty", "title", "source_start", "source_end", "target_start", "target_end", "score"],
        orient="row",
    )
    assert score_passages(passages, links, units).drop("method").rows() == [(0.5, 0.5, 0.5)] * 2
    assert best_settings(passages, links, units).sort("method").rows() == [
        ("combined", 0.7, 0.5, 0.66, 1.0),
        ("doc2vec", 0.66, None, None, 2 / 3),
        ("penalised-wiknet", 0.7, 0.5, None, 2 / 3),
    ]


def test_tuning_reports_on_the_articles_that_it_did_not_tune_on(articles, cli):
    units = ["title,side,unit,start,end"]
    for side, corpus in (("english", ENGLISH), ("simple", SIMPLE)):
        for title, texts in corpus.items():
            starts = [" ".join(texts).index(text) for text in texts] if title != "Zinc" else []
            units += [f"{title.title()},{side},{i},{start},{start + len(texts[i])}" for i, start in enumerate(starts)]
    Path("units.csv").write_text("\n".join(units))
    links = "title,english_unit,simple_unit\nFlood,0,0\nFlood,2,1\nFlood,2,2\nVolcano,0,0\nVolcano,1,1\n"
    Path("links.csv").write_text(links)
    table = altlexdb.tune_alignment("en", "simple", "links.csv", "units.csv")
    assert table["method"].to_list() == list(TUNED)
    assert table["max_f1"].to_list() == [1] * 6
    # The held-out article has one link between unrelated sentences, which no method finds.
    assert table["recall"].to_list() == [0.5] * 6
    Path("links.csv").write_text(links + "Flood,7,0\n")
    result = cli("align", "tune", "en", "simple", "--links", "links.csv", "--units", "units.csv")
    assert result.code == 1
    assert "links.csv, line 7" in result.err
