import csv
import importlib.util
import json
import random

import pytest

import altlexdb
from altlexdb import AltlexError

ENGLISH = ["smoke", "acid rain", "heat", "a virus", "sugar", "cold wind"], " causes ", " (aside) in towns."
JAPANESE = ["摩耗", "配線の損傷", "油漏れ", "亀裂", "腐食", "異音"], "により", "（注）が起こる。"


def annotate(db, corpus="c", language=ENGLISH, count=20, workers=("a", "b"), expert=range(100)):
    """Documents of one sentence, whose Cause and Effect every worker marks alike. Returns the true spans."""
    things, link, ending = language
    chance, documents, truth = random.Random(corpus), [], []
    for n in range(count):
        cause, effect = chance.sample(things, 2)
        head = f"{n} (x): "
        documents.append({"name": f"d{n}", "text": head + cause + link + effect + ending})
        start = len(head + cause + link)
        truth += [(f"d{n}", "Cause", len(head), len(head + cause)), (f"d{n}", "Effect", start, start + len(effect))]
    (db.parent / "d.jsonl").write_text("".join(json.dumps(document) + "\n" for document in documents))
    altlexdb.ingest_text(db.parent / "d.jsonl", corpus, parse=False)
    experts = [("e", *span) for span in truth if int(span[0][1:]) in expert]
    for is_expert, spans in [(False, [(worker, *span) for worker in workers for span in truth]), (True, experts)]:
        if spans:
            with (db.parent / "s.csv").open("w", newline="") as file:
                csv.writer(file).writerows([("worker", "document", "label", "start", "end"), *spans])
            altlexdb.ingest_spans(db.parent / "s.csv", corpus, expert=is_expert)
    return truth


def test_mistakes_say_what_to_do(db, cli, monkeypatch):
    annotate(db, workers=["a"], count=5)
    for arguments, message in [
        (["train", "tagger", "c"], "no 2-match spans; ingest the crowd's spans, or choose --spans 1-match"),
        (["train", "tagger", "c", "--spans", "consensus"], "run `crowd aggregate c` first"),
        (["train", "tagger", "c", "--spans", "gold"], "choose 2-match"),
        (["train", "tagger", "c", "--spans", "expert", "--label", "PRO"], "Labels that have some: Cause, Effect"),
        (["train", "tagger", "c", "--holdout", "1"], "less than 1"),
        (["train", "tagger", "c", "--kind", "crf"], "choose bilstm or encoder"),
        (["train", "tagger", "c", "--limit", "0"], "--limit must be at least 1"),
        (["tag", "c"], "make one with `train tagger`"),
    ]:
        result = cli(*arguments)
        assert result.code == 1 and message in result.err
    find_spec = importlib.util.find_spec
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None if name == "torch" else find_spec(name))
    assert 'pip install ".[train]"' in cli("train", "tagger", "c", "--spans", "expert").err


@pytest.fixture
def small(monkeypatch):
    import torch

    torch.set_num_threads(1)
    monkeypatch.setattr("altlexdb.tagging.bilstm.DIMENSIONS", 96)


def predictions(corpus, model=None):
    return altlexdb.tag(corpus, model).select("document", "label", "start_char", "end_char").rows()


@pytest.mark.extra
@pytest.mark.parametrize("language", [ENGLISH, JAPANESE], ids=["en", "ja"])
def test_the_bilstm_learns_and_keeps_the_original_offsets(db, rows, small, language):
    truth = annotate(db, language=language, count=30)
    trained = altlexdb.train_tagger("c", name="m", epochs=15)
    assert trained.rows() == [("m", "Cause", 24, 24, 6), ("m", "Effect", 24, 24, 6)]
    assert rows("select settings ->> 'keep_parentheses' from models") == [("false",)]
    assert sorted(predictions("c")) == sorted(truth) == sorted(predictions("c"))
    assert rows("select count(*) from span_annotations where source = 'model' and worker = 'm'") == [(60,)]
    assert altlexdb.evaluate("c", "m")["f1"].to_list() == [1] * 6


@pytest.mark.extra
def test_evaluation_counts_only_unseen_texts(db, rows, small):
    annotate(db, expert=[0, 1])
    # The documents that the limit leaves unused do not join the held-out ones.
    trained = altlexdb.train_tagger("c", name="m", labels=["Cause"], epochs=1, limit=5)
    assert trained.select("documents", "held_out").rows() == [(5, 2)]
    altlexdb.tag("c")
    # Replace the predictions for the two expert documents: one is right, and one is a character short.
    altlexdb.sql(
        """
        delete from spans where source = 'model';
        insert into spans by name
        select document_id, 'model' as source, 'm' as worker, label,
            start_char, end_char - (document = 'd1')::int as end_char
        from span_annotations where source = 'expert' and label = 'Cause'
        """,
        write=True,
    )
    [(characters,)] = rows(
        "select sum(end_char - start_char)::int from spans where source = 'expert' and label = 'Cause'"
    )
    scores = altlexdb.evaluate("c", "m")
    assert scores.select("measure", "documents", "precision", "recall").rows() == [
        ("exact", 2, 0.5, 0.5),
        ("partial", 2, 1, 1),
        ("character", 2, 1, pytest.approx(1 - 1 / characters)),
    ]
    altlexdb.evaluate("c", "m")
    assert rows("select count(*) from evaluations") == [(3,)]

    altlexdb.train_tagger("c", name="m", labels=["Cause"], epochs=1, holdout=0)
    assert rows("from spans where source = 'model'") == rows("from evaluations") == []
    altlexdb.sql("copy (select name, text from documents) to 'copy.csv'")
    altlexdb.ingest_text("copy.csv", "copy", parse=False)
    altlexdb.ingest_spans("s.csv", "copy", expert=True)
    for corpus in ("c", "copy"):
        with pytest.raises(AltlexError, match="learned from every text"):
            altlexdb.evaluate(corpus, "m")


@pytest.mark.extra
def test_the_same_training_gives_the_same_model(db, rows, small, cli):
    annotate(db, count=8, expert=[])
    altlexdb.aggregate("c")
    (db.parent / "v.txt").write_text("heat 1 0 0\nfire 0.9 0.1 0\n")
    command = ["train", "tagger", "c", "--spans", "consensus", "--vectors", "v.txt", "--epochs", "1"]
    assert cli(*command).code == 0
    assert cli("tag", "c").code == 0
    before = rows("from models"), rows("select count(*) from assignments where source = 'model'")
    assert cli(*command).code == 0
    assert (rows("from models"), rows("select count(*) from assignments where source = 'model'")) == before
    assert before[1] == [(16,)]
    assert "against the consensus spans of 1 documents" in cli("evaluate", "c", "--model", "c-bilstm-tagger").err


@pytest.mark.extra
def test_a_window_is_tagged_the_same_in_any_batch(small):
    from altlexdb.tagging.bilstm import BiLstm
    from altlexdb.tagging.units import Passage

    network = BiLstm(["X"], False, ["a", "b"], ["配線", "配", "b"])
    short, long = (network.features(network.windows(Passage(text))[0]) for text in ("a 配線の配 B", "b a " * 9))
    assert short[2].tolist() == [0, 1, 1, 0, 2, 3]
    assert network.probabilities([short, long], [6, 18])[0] == pytest.approx(
        network.probabilities([short], [6])[0], abs=1e-5
    )


@pytest.mark.extra
def test_the_encoder_learns_boundaries_inside_its_pieces(db, small, ingest):
    import shutil

    import torch
    from tokenizers import Tokenizer, models, pre_tokenizers
    from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

    # Both spans end inside a piece, as they often do in Japanese.
    things = JAPANESE[0]
    pieces = ["?", *(thing + "に" for thing in things), *(thing + "が" for thing in things), "より", "起こる"]
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], unk_id=0))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    PreTrainedTokenizerFast(tokenizer_object=tokenizer).save_pretrained("tiny")
    shape = {"hidden_size": 64, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 64}
    torch.manual_seed(0)
    BertModel(BertConfig(vocab_size=len(pieces), max_position_embeddings=32, **shape)).save_pretrained("tiny")

    truth = annotate(db, language=(things, "により", "が起こる。"), count=40, workers=[])
    altlexdb.train_tagger("c", encoder="tiny", epochs=40)
    shutil.rmtree("tiny")
    assert sorted(predictions("c")) == sorted(truth)
    ingest({"long": "摩耗により腐食が起こる。" * 100, "aside": "(only this)"}, "new", parse=False)
    assert altlexdb.tag("new")["end_char"].max() > 1150
    with pytest.raises(AltlexError, match="cannot load the encoder"):
        altlexdb.train_tagger("c", encoder=str(db.parent))
