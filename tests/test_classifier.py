"""Training, evaluation, explanation and bootstrapping, on model-written sentences."""

import math
import shutil

import polars as pl
import pytest
from scipy.stats import binom
from sklearn import metrics

import altlexdb
from altlexdb import AltlexError
from altlexdb.models import bootstrapping
from altlexdb.models.examples import read_training_data
from altlexdb.models.training import first_problem

EFFECTS = ["The road closed", "The harvest failed", "The match ended", "The train stopped", "The roof collapsed"]
THINGS = ["the storm", "the strike", "heavy snow", "the fire", "a flood", "the war"]
# Before, connective, after, label.
DEV = [
    ("The shop shut", "because of", "the riots .", 1),
    ("The ship sank", "due to", "a leak .", 1),
    ("The shop shut", "before", "the riots .", 0),
    ("The school opened", "instead of", "the bank .", 0),
    ("The ferry left", "before", "noon .", 0),
]
TEST = [
    ("The mine shut", "because of", "a leak .", 1),
    ("The crowd fled", "due to", "the smoke .", 2),
    ("The crowd fled", "before", "the police arrived .", 1),
    ("The mine shut", "before", "the winter .", 0),
    ("The bus is", "due to", "arrive soon .", 0),
    ("The mill opened", "instead of", "the dam .", 0),
    # This one is in the training data too, spelled a little differently.
    ("THE ROAD CLOSED", "because of", "the storm", 1),
]
POOL = [
    ("The bridge fell due to the wind .", "The bridge fell owing to the wind ."),
    ("The wall fell due to the frost .", "The wall fell due to the frost ."),
    ("The guests left prior to the dinner .", "The guests left prior to the dinner ."),
    ("The crowd fled due to the smoke .", "The crowd ran due to the smoke ."),
    ("The lake froze because of the cold .", "The lake froze due to the cold ."),
    ("The lake froze before the spring .", "The lake froze prior to the spring ."),
]


def write(path, rows):
    path.write_text("".join("\t".join(map(str, row)) + "\n" for row in rows))
    return path


@pytest.fixture(scope="module")
def labelled_store(empty_store, tmp_path_factory):
    folder = tmp_path_factory.mktemp("labelled")
    path = shutil.copy(empty_store, folder / "labelled.duckdb")
    phrases = [(1, "because of", "due to"), (0, "before", "prior to"), (0, "instead of", "instead of")]
    training = [
        (label, effect, one, f"{thing} .", effect, other, f"{thing} .")
        for effect in EFFECTS
        for thing in THINGS
        for label, one, other in phrases
    ]
    for corpus, rows in (("train", training), ("dev", DEV), ("test", TEST)):
        altlexdb.ingest_altlex(write(folder / f"{corpus}.tsv", rows), corpus, db=path)
    altlexdb.ingest_pairs(write(folder / "pool.tsv", POOL), "pool", tokenized=True, db=path)
    altlexdb.mine("pool", db=path)
    return path


@pytest.fixture
def store(db, labelled_store):
    return shutil.copy(labelled_store, db)


def test_scores_of_the_commonest_class(store, rows, cli):
    altlexdb.train_connectives("train", kind="commonest", name="it's")
    for _ in range(2):
        scores = altlexdb.evaluate("test", "it's").row(0, named=True)
    # It calls "because of" and "due to" causal: three rightly, one wrongly, and it misses one.
    assert scores == pytest.approx(
        {"model": "it's", "corpus": "test", "items": 7, "precision": 3 / 4, "recall": 3 / 4, "f1": 3 / 4}
        | {"accuracy": 5 / 7, "direction_accuracy": 2 / 3}
    )
    assert rows("select model, corpus, f1 from evaluations") == [("it's", "test", 0.75)]
    assert rows("select count(*) from label_predictions") == [(7,)]
    assert not rows("from check_classifier")
    altlexdb.ingest_altlex(write(store.parent / "test.tsv", [(*row[:3], 0) for row in TEST]), "test")
    assert rows("select example from check_classifier") == [("it's on test",)]


@pytest.mark.parametrize("kind", ["svm", "logistic"])
def test_weights_explain_each_prediction(store, rows, kind):
    trained = altlexdb.train_connectives("train", kind=kind, features="all", dev="dev", name="m")
    assert trained["validation_f1"][0] == altlexdb.evaluate("dev", "m")["f1"][0] == 1
    predicted = [p for (p,) in rows("select probability from label_predictions order by 1")]
    sums = rows("select sum(value * weight) from prediction_explanations group by document order by 1")
    assert [1 / (1 + math.exp(-total)) for (total,) in sums] == pytest.approx(predicted)
    assert not rows("from explain_predictions('m', 'test')")


def test_training_again_changes_nothing_and_new_settings_replace(store, rows, cli):
    train = ("train", "connectives", "train", "--features", "conn,WordNet", "--format", "json")
    assert cli(*train).code == 0
    assert set(rows("select feature_group from model_weights")) <= {("bias",), ("conn",), ("wordnet",)}
    assert '"f1":' in cli("evaluate", "test", "--model", "train-svm", "--format", "jsonl").out
    before = rows("from models")
    cli(*train)
    assert rows("from models") == before and rows("from evaluations")
    cli(*train, "--alpha", "0.01")
    assert rows("select alpha from trained_classifiers") == [(0.01,)]
    assert not rows("from evaluations") and not rows("from label_predictions")


def test_test_sentences_are_dropped_with_their_paraphrases(store, cli):
    assert altlexdb.train_connectives("train", kind="commonest")["examples"][0] == 180 - 2
    assert "flatters" not in cli("evaluate", "test", "--model", "train-commonest").err
    altlexdb.ingest_altlex(write(store.parent / "l.tsv", [("The match ended", "before", "the war .", 0)]), "late")
    assert "1 of these 1" in cli("evaluate", "late", "--model", "train-commonest").err
    assert altlexdb.train_connectives("train", kind="commonest", exclude="late")["examples"][0] == 180 - 4


def test_trains_on_own_labels_and_on_a_mined_corpus(store, rows):
    assert altlexdb.train_connectives("test", features="conn,kld")["examples"][0] == 7
    assert altlexdb.evaluate("dev", "test-svm")["recall"][0] >= 0.5
    [(labels,)] = rows("select count(*) from distant_labels where corpus = 'pool'")
    assert altlexdb.train_connectives("pool")["examples"][0] == 2 * labels == 4
    assert altlexdb.evaluate("pool", "pool-svm")["accuracy"][0] == 1


def test_the_shipped_linear_model_detects_common_connectives(db, ingest):
    expected = {
        "We left because of the rain.": ("because of", "reason", "the rain"),
        "We left due to rain.": ("due to", "reason", "rain"),
        "The damage was caused by a fire.": ("caused by", "reason", "a fire"),
        "The fire led to an evacuation.": ("led to", "result", "The fire"),
        "Smoking causes cancer.": ("causes", "result", "Smoking"),
        "Smoking can cause cancer.": ("cause", "result", "Smoking"),
        "We left because in June it rains.": ("because", "reason", "in June it rains"),
        "It rained, so we left.": ("so", "result", "It rained"),
    }
    ingest({text: text for text in [*expected, "We left, but they stayed and ate."]})
    found = altlexdb.detect(model="linear").select("document", "connective", "direction", "cause")
    assert sorted(found.rows()) == sorted((text, *row) for text, row in expected.items())


def test_an_examples_own_label_stays_out_of_its_kld(store):
    data = read_training_data("test", None, [], [], None)
    problem = first_problem(data, None)
    has_kld = problem.features.only(["kld"]).values.getnnz(axis=1) > 0
    # Every phrase but this one is also in another sentence.
    assert "instead of" in problem.phrases["phrase"]
    assert has_kld.any() and not has_kld[data.examples["phrase"].index_of("instead of")]


def test_bootstrapping_reaches_new_phrases_and_stops_on_dev(store, rows):
    trained = altlexdb.train_connectives("train", dev="dev", pairs="pool", rounds=5, name="m")
    # Dev is already perfect, so the first round cannot raise it.
    assert rows("select round, kept from bootstrap_rounds order by 1") == [(0, True), (1, False)]
    assert trained["examples"][0] == 178
    [(seeds, proposed, added)] = rows("select seeds, proposed, added from bootstrap_rounds where round = 1")
    assert seeds == 4 and proposed >= added >= 2  # because of, due to, prior to, instead of
    additions = set(rows("select pair_number, phrase, is_causal from bootstrap_additions"))
    assert {(2, "due to", True), (3, "prior to", False)} <= additions
    assert 4 not in {number for number, _, _ in additions}, "its source is a test sentence"


def test_a_pair_is_kept_only_if_both_sides_agree():
    class Judge:
        def classify(self, con, spans):
            return pl.DataFrame({"probability": [0.9, 0.6, 0.9, 0.4, 0.1, 0.2]})

    kept = bootstrapping._agreed(None, pl.DataFrame({"example": [1, 1, 2, 2, 3, 3]}), Judge())
    assert kept.rows() == [(1, True), (1, True), (3, False), (3, False)]


@pytest.mark.parametrize(
    ("scores", "limit", "run", "kept"), [([5, 6, 7, 6, 9], 9, 4, 2), ([5, 6, 7], 1, 2, 1), ([5, 5], 3, 2, 0)]
)
def test_early_stopping(scores, limit, run, kept):
    rounds = (type("Round", (), {"number": n, "dev_f1": f1})() for n, f1 in enumerate(scores))
    done, best = bootstrapping.until_dev_stalls(rounds, limit)
    assert (len(done), best.number) == (run, kept)


def test_tables_three_and_four(store, rows):
    table = altlexdb.reproduce("train", dev="dev", test="test", pairs="pool")
    assert table["table"].to_list() == [3] * 10 + [4] * 3
    right = {}
    for row in table.iter_rows(named=True):
        query = "select is_causal, probability >= 0.5 from label_predictions where model = ? order by sentence_id"
        truth, called = zip(*rows(query, row["model"]), strict=True)
        right[row["system"]] = [t == c for t, c in zip(truth, called, strict=True)]
        assert row["f1"] == pytest.approx(metrics.f1_score(truth, called))
        assert row["f1_low"] <= row["f1"] <= row["f1_high"]
        differences = [own for own, base in zip(right[row["system"]], right["commonest"], strict=True) if own != base]
        fewer = min(sum(differences), len(differences) - sum(differences))
        expected = min(1, 2 * binom.cdf(fewer, len(differences), 0.5))
        assert row["p_commonest"] == (None if row["system"] == "commonest" else pytest.approx(expected))
    # The baseline gets five of seven right, so its resampled accuracy is binomial.
    interval = table.select("accuracy_low", "accuracy_high").row(0)
    assert interval == pytest.approx(binom.ppf([0.025, 0.975], 7, 5 / 7) / 7, abs=1 / 7)


def test_mistakes_get_clear_errors(store, ingest, cli):
    ingest({"a": "No labels here."}, "plain", parse=False)
    altlexdb.ingest_altlex(write(store.parent / "one.tsv", [("It fell", "so", "we ran .", 2)]), "one")
    train = ("train", "connectives")
    for command, message in [
        ((*train, "plain"), "has no labelled connectives"),
        ((*train, "one"), "needs both classes"),
        ((*train, "nowhere"), "no corpus named 'nowhere'"),
        ((*train, "train", "--features", "kld,glove"), "no feature group named 'glove'"),
        ((*train, "train", "--kind", "forest"), "no kind of model named 'forest'"),
        ((*train, "train", "--name", "linear"), "shipped model"),
        ((*train, "train", "--alpha", "0"), "alpha must be above 0"),
        ((*train, "train", "--dev", "train"), "both the training corpus"),
        ((*train, "train", "--exclude", "typo"), "no corpus named 'typo'"),
        ((*train, "train", "--rounds", "2"), "--dev"),
        ((*train, "train", "--rounds", "2", "--dev", "dev"), "--pairs"),
        (("evaluate", "dev", "--model", "nothing"), "no model named 'nothing'"),
        (("evaluate", "plain", "--model", "linear"), "has no labelled connectives"),
        (("reproduce", "train", "--dev", "dev", "--test", "dev"), "must be another"),
    ]:
        result = cli(*command)
        assert result.code == 1 and message in result.err, command
    with pytest.raises(AltlexError, match="no feature group"):
        altlexdb.train_connectives("train", features=[])
    assert altlexdb.sql("from models").is_empty()
