import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import altlexdb
from altlexdb.models import encoder_words as reading
from altlexdb.models.encoder import Encoder, calibrated


def classify(encoder, text, phrase):
    start = text.index(phrase)
    return encoder.classify([text], [start], [start + len(phrase)])[0]


def test_the_shipped_model_is_small_and_runs_without_torch():
    assert sum(map(len, Encoder.shipped().files.values())) <= 30_000_000
    script = (
        "import sys; from altlexdb.models.encoder import Encoder\n"
        "Encoder.shipped().find(['Hi']); print('torch' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"


@pytest.mark.parametrize(
    ("text", "phrase", "label"),
    [
        ("The inn has been empty since 1920.", "since", "none"),
        ("The inn is empty, since nobody can afford it.", "since", "reason"),
        ("The inn was empty, so they sold it.", "so", "result"),
        ("The inn was empty.", " ", "none"),
    ],
)
def test_a_phrase_is_classified_in_its_context(text, phrase, label):
    probabilities = classify(Encoder.shipped(), text, phrase)
    assert probabilities.sum() == pytest.approx(1)
    assert reading.LABELS[probabilities.argmax()] == label


def test_a_sentence_does_not_depend_on_its_neighbours():
    encoder, text = Encoder.shipped(), "Frost causes potholes."
    assert encoder.find(["A much longer sentence comes first, because it can.", text, ""])[1] == encoder.find([text])[0]


def test_a_connective_is_found_once_anywhere_in_a_very_long_sentence():
    text = "the band played and the crowd sang, " * 40 + "but the frost caused potholes, " + "and the flags flew, " * 40
    [links] = Encoder.shipped().find([text])
    assert [text[link.start : link.end] for link in links if link.arguments] == ["caused"]
    assert classify(Encoder.shipped(), text, "caused").argmax() == 2


@given(st.text(max_size=60))
def test_any_text_gives_spans_inside_it(text):
    text = f"{text} causes {text}"
    for link in Encoder.shipped().find([text])[0]:
        spans = [(link.start, link.end), *(span for spans in link.arguments.values() for span in spans)]
        assert all(0 <= start < end <= len(text) for start, end in spans)


def test_raw_and_penn_text_read_alike():
    encode = Encoder.shipped().vocabulary.encode
    raw, penn = "“It doesn’t (yet).”", "`` It does n't -LRB- yet -RRB- . ''"
    assert encode(reading.WORD.findall(raw))[0].tolist() == encode(reading.WORD.findall(penn))[0].tolist()


@given(st.lists(st.integers(-5, 5), min_size=1, max_size=9))
def test_the_best_span_matches_a_search_of_all_spans(gains):
    span = reading.best_span(np.array(gains))
    best = max(sum(gains[start:end]) for end in range(len(gains) + 1) for start in range(end + 1))
    assert (sum(gains[slice(*span)]) if span else 0) == best


@pytest.mark.parametrize(
    ("marked", "kept"),
    [(", and | the wind , | blew", "the wind"), ("| and ice ( thin | ) broke", "ice ( thin )"), ("| and | so", "and")],
)
def test_an_argument_loses_its_loose_edges(marked, kept):
    before, inside, after = map(str.split, marked.split("|"))
    words = before + inside + after
    assert " ".join(words[slice(*reading.tidied(words, len(before), len(before + inside)))]) == kept


def test_calibration_scales_the_causal_odds_and_keeps_the_direction():
    # Odds of 4 to 1, square-rooted, are 2 to 1.
    assert calibrated(np.log([1, 3, 1]), 0.5, 0) == pytest.approx([1 / 3, 1 / 2, 1 / 6])


@pytest.mark.extra
def test_the_onnx_graphs_agree_with_the_torch_network_that_they_restore():
    from altlexdb.models.encoder_fitting import Example, Mark, opinions
    from altlexdb.models.encoder_training import exported, restored

    shipped = Encoder.shipped()
    network, text = restored(shipped), "He left after the quarrel ."
    [opinion] = opinions([Example(text.split(), [0.0] * 6, [Mark(2, 3)])], network, shipped.vocabulary)
    again = exported(network, shipped.files["tokenizer.json"], shipped.settings | {"phrase_scaling": [1, 0]})
    assert classify(again, text, "after") == pytest.approx(opinion.marks[0].phrase, abs=0.1)


@pytest.mark.extra
def test_fine_tuning_teaches_detect_a_new_connective_and_keeps_the_old(ingest, db):
    pairs = [
        (cause, effect) for cause in ("Rain", "Wind", "Heat", "Salt") for effect in ("mud", "rust", "mould", "dust")
    ]
    lines = [
        f"{cause}\t{word}\t{effect} .\t{label}"
        for cause, effect in pairs
        for word, label in (("rhymes with", 2), ("and", 0))
    ]
    (db.parent / "labels.tsv").write_text("\n".join(["before\taltlex\tafter\tlabel", *lines]))
    altlexdb.ingest_altlex("labels.tsv", "labels")
    altlexdb.train_connectives("labels", name="mine", kind="encoder")
    ingest({"new": "Snow rhymes with slush.", "old": "We left because of the rain."})
    assert altlexdb.detect(corpus="c")["connective"].to_list() == ["because of"]
    assert altlexdb.detect(corpus="c", model="mine")["connective"].to_list() == ["rhymes with", "because of"]
