from pathlib import Path

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import altlexdb
from altlexdb.alignment.word_model import link_words, shipped_weights
from altlexdb.alignment.word_training import fit_weights

COLUMNS = {"pair_id": pl.Int64, "side": pl.String, "position": pl.Int32, "word": pl.String, "lemma": pl.String}
COLUMNS |= {"pos": pl.String, "tag": pl.String, "dep": pl.String, "head": pl.Int32}
PASSAGES = st.lists(st.sampled_from(["the", "rain", "fell", "big", "large", ",", "雨"]), min_size=1, max_size=8)


def unparsed(pairs):
    rows = [
        (number, side, position, word, word, None, None, None, None)
        for number, pair in enumerate(pairs, 1)
        for side, passage in zip(("source", "target"), pair, strict=True)
        for position, word in enumerate(passage)
    ]
    return pl.DataFrame(rows, COLUMNS, orient="row")


def links(pairs, weights=None):
    return link_words(unparsed(pairs), weights).drop("probability").rows()


def test_links_join_moved_replaced_and_repeated_words(db, rows, cli):
    Path("pairs.tsv").write_text(
        "The mayor purchased the old mill .\tThe mayor bought the mill .\n"
        "In 1902 the dog chased the cat .\tThe dog chased the cat in 1902 .\n"
        "Rain fell . It was n't cold -LRB- yet -RRB- .\tIt was n't cold -LRB- yet -RRB- .\n"
    )
    altlexdb.ingest_pairs("pairs.tsv", "c", tokenized=True, parse=False)
    assert cli("align", "words", "c").code == 0
    found = rows("select list(source_position || '-' || target_position order by source_position) from word_links "
                 "group by pair_number order by pair_number")  # fmt: skip
    assert [" ".join(pair) for (pair,) in found] == [
        "0-0 1-1 2-2 3-3 5-4 6-5",
        "0-5 1-6 2-0 3-1 4-2 5-3 6-4 7-7",
        "3-0 4-1 5-2 6-3 7-4 8-5 9-6 10-7",
    ]
    assert altlexdb.align_words("c").rows() == [("c", 3, 0, 22)]


def test_positions_count_within_the_passage_and_not_the_article(ingest, rows):
    ingest({"A": "Zinc is a metal. Smoke closed the airport.", "No twin": "Rain fell."}, "en", parse=False)
    ingest({"A": "Smoke closed the airport."}, "simple", parse=False)
    altlexdb.align_sentences("en", "simple", "c", method="lexical")
    altlexdb.align_words("c")
    assert rows("select source_position, target_position from word_links order by all") == [(i, i) for i in range(5)]
    assert rows("select name from documents where parser is null") == [("No twin",)]


@given(PASSAGES)
def test_a_copy_is_linked_word_for_word(passage):
    assert links([(passage, passage)]) == [(1, i, i) for i in range(len(passage))]


@given(st.lists(st.tuples(PASSAGES, PASSAGES), min_size=2, max_size=3))
def test_links_lie_in_their_pair_and_depend_on_no_other(pairs):
    found = links(pairs)
    assert all(0 <= i < len(pairs[n - 1][0]) and 0 <= j < len(pairs[n - 1][1]) for n, i, j in found)
    assert [(1, i, j) for n, i, j in found if n == len(pairs)] == links(pairs[-1:])


@pytest.mark.filterwarnings("ignore:.*Hessian")
def test_training_learns_which_words_to_link():
    # The true links cross, so that only fitted weights can find them.
    pairs = [(["rain", f"a{n}", f"b{n}", "fell"], ["rain", f"x{n}", f"y{n}", "fell"]) for n in range(30)]
    true = [(n, i, j) for n in range(1, 31) for i, j in ((0, 0), (1, 2), (2, 1), (3, 3))]
    frame = pl.DataFrame(true, ["pair_id", "source_position", "target_position"], orient="row")
    # Two copies with no true link give the second pass something to reject.
    pairs += pairs[:2]
    weights = fit_weights(unparsed(pairs), frame)
    assert weights.keys() == shipped_weights().keys()
    assert links(pairs[:1], weights) == true[:4] != links(pairs[:1])
