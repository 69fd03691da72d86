import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from altlexdb import AltlexError
from altlexdb.tagging.split import held_out, text_digest
from altlexdb.tagging.training import default_encoder
from altlexdb.tagging.units import MAX_WINDOW, Passage, Span, cut_units, cut_windows, to_spans, to_tags
from altlexdb.tagging.vectors import read_vectors


def words(text, title=None, keep=False):
    return [unit.text for unit in cut_units(Passage(text, title), keep)]


def test_the_title_becomes_a_marker_and_parentheses_go():
    text = "Night blindness (say (it) so) hurts; night  blindness, not midnight blindness."
    expected = "<TITLE> hurts ; <TITLE> , not midnight blindness ."
    assert words(text, "Night blindness (disease)") == expected.split()
    assert words("a (b) c", keep=True) == ["a", "(", "b", ")", "c"]
    assert words("a (b c") == ["a", "(", "b", "c"]


def test_japanese_is_cut_into_characters_with_the_original_offsets():
    units = cut_units(Passage("夜盲症（やもうしょう）はVitamin不足", "夜盲症"), False)
    assert units == [("<TITLE>", 0, 3), ("は", 11, 12), ("Vitamin", 12, 19), ("不", 19, 20), ("足", 20, 21)]


def test_iob2_keeps_neighbours_apart_and_lets_labels_overlap():
    units = cut_units(Passage("a b c d e"), False)
    spans = [Span("X", 0, 3), Span("X", 4, 5), Span("Y", 2, 7), Span("Y", 6, 9), Span("other", 0, 1)]
    tags = to_tags(units, spans, ["X", "Y"])
    assert tags.T.tolist() == [[1, 2, 1, 0, 0], [0, 1, 2, 2, 2]]
    assert to_spans(units, np.eye(3)[tags], ["X", "Y"]) == [Span("X", 0, 3), Span("X", 4, 5), Span("Y", 2, 9)]


@given(st.text("ab (）).\n\r語😀é", max_size=40), st.integers(1, 30), st.booleans())
def test_windows_hold_every_unit_and_units_slice_to_their_text(piece, copies, keep):
    text = piece * copies
    units = cut_units(Passage(text), keep)
    windows = list(cut_windows(units, lambda window: len(window) <= 50))
    assert [unit for window in windows for unit in window] == units
    assert all(0 < len(window) <= min(50, MAX_WINDOW) for window in windows)
    assert all(text[u.start : u.end] == u.text for u in units if u.text != "¶")


def test_the_default_encoder_can_read_the_texts():
    english = "Smoking causes cancer, as Doll and Hill showed in a café’s back room in London in 1950. " * 2 + "x " * 50
    assert default_encoder(pl.Series([english])) == "distilbert/distilroberta-base"
    assert default_encoder(pl.Series([english, "喫煙はがんを引き起こす。"])) == "FacebookAI/xlm-roberta-base"


def test_held_out_texts_are_those_that_experts_marked():
    digests = [text_digest(f"text {n}") for n in range(20)]
    assert text_digest("text  1\r\n") == digests[1]
    assert held_out(digests, digests[:2], 0.2, 0) == set(digests[:2])
    assert len(held_out(digests * 2, [], 0.2, 0)) == 4
    assert held_out(digests, [], 0.2, 0) == held_out(digests[::-1], [], 0.2, 0) != held_out(digests, [], 0.2, 1)


@pytest.mark.parametrize(
    "content",
    ["a 1 2\n雨 3 4\n", "2 2\na 1 2 \n雨 3 4 \n", "\ufeffa\t1\t2\r\n\r\n. . . 5 6\r\n雨  3.0 4e0\r\na 7 8"],
)
def test_vector_formats(tmp_path, content):
    (tmp_path / "v.txt").write_bytes(content.encode())
    found, rows = read_vectors(tmp_path / "v.txt", set())
    assert (found, rows.tolist()) == (["a", "雨"], [[1, 2], [3, 4]])


@pytest.mark.parametrize("line", ["b 1", "b 1 2 3", "b 1 x", "b nan 1", "b 1,5 2,5"])
def test_a_bad_vector_names_its_line(tmp_path, line):
    (tmp_path / "v.txt").write_text(f"a 1 2\n{line}\n")
    with pytest.raises(AltlexError, match="line 2: expected a word and then 2 numbers"):
        read_vectors(tmp_path / "v.txt", set())
