"""The analyses of Hanawa et al., against the paper's examples and against counts made by listing."""

import random
from collections import Counter
from itertools import combinations

import pytest
from crowd_rows import at, judge, mark
from nltk.metrics.agreement import AnnotationTask
from pytest import approx
from sklearn.metrics import cohen_kappa_score

import altlexdb

NOTHING = (None, None, None)


@pytest.fixture
def crowd(ingest):
    """Random spans as {document: {worker: {(start, end)}}}. Some workers find nothing, or never see a document."""
    chance = random.Random(3)
    places = [(0, 5), (0, 9), (4, 9), (12, 20), (15, 18), (25, 30)]
    work = {
        document: {worker: set(chance.sample(places, chance.randint(0, 4))) for worker in [*workers, "expert"]}
        for document, workers in {"d1": "abcde", "d2": "abcd", "d3": "ace", "d4": "b"}.items()
    }
    ingest(dict.fromkeys(work, "x" * 30), parse=False)
    marked = [
        row
        for document, workers in work.items()
        for worker, spans in workers.items()
        for row in [(document, worker, "PRO", *span) for span in spans] or [(document, worker, *NOTHING)]
    ]
    mark(row for row in marked if row[1] != "expert")
    mark((row for row in marked if row[1] == "expert"), "expert")
    experts = {document: workers.pop("expert") for document, workers in work.items()}
    return work, experts


def characters(spans):
    return {place for span in spans for place in range(*span)}


def f1(pairs):
    pairs = list(pairs)
    return 2 * sum(len(a & b) for a, b in pairs) / sum(len(a) + len(b) for a, b in pairs)


def agreed(sets, n):
    return {unit for unit, votes in Counter(unit for units in sets for unit in units).items() if votes >= n}


def test_agreement_by_hand(ingest, rows):
    ingest({"d": "x" * 30, "e": "x" * 30}, parse=False)
    mark([("d", "a", "PRO", 0, 10), ("d", "a", "PRO", 20, 25), ("d", "b", "PRO", 0, 10), ("d", "b", "PRO", 23, 30)])
    mark([("e", "a", "PRO", 0, 8), ("e", "b", *NOTHING)])
    assert rows("select measure, f1, mean_document_f1 from span_agreement order by measure") == [
        ("character", approx(24 / 40), approx(24 / 32 / 2)),
        ("exact", approx(2 / 5), approx(1 / 4)),
        ("partial", approx(4 / 5), approx(1 / 2)),
    ]


def test_pairs_and_workers(crowd, rows):
    work, experts = crowd
    for a, b, found in rows("select worker_a, worker_b, f1 from pair_agreement where measure = 'exact'"):
        assert found == approx(f1((d[a], d[b]) for d in work.values() if a in d and b in d))
    assert rows("select count(*) from pair_agreement") == [(3 * 10,)]
    quality = rows("select worker, assignments, spans, crowd_f1, expert_f1 from worker_quality order by worker")
    for worker, found in zip("abcde", quality, strict=True):
        done = {name: {w: characters(spans) for w, spans in d.items()} for name, d in work.items() if worker in d}
        assert found == (
            worker,
            len(done),
            sum(len(work[name][worker]) for name in done),
            approx(f1((d[worker], d[other]) for d in done.values() for other in d if other != worker)),
            approx(f1((d[worker], characters(experts[name])) for name, d in done.items())),
        )


def test_n_match_and_its_agreement(crowd, rows):
    work, _ = crowd
    found = {row[:2]: row[2:] for row in rows("select n, measure, spans, f1 from n_match_agreement")}
    assert (3, "exact") in found
    for n in {n for n, _ in found}:
        kept = {name: agreed(d.values(), n) for name, d in work.items()}
        assert set(rows("select document, start_char, end_char from n_match(?)", n)) == {
            (name, *span) for name, spans in kept.items() for span in spans
        }
        pairs = [(kept[name], spans) for name, d in work.items() for spans in d.values()]
        assert found[n, "exact"] == (sum(map(len, kept.values())), approx(f1(pairs)))
        assert found[n, "character"][1] == approx(f1((characters(a), characters(b)) for a, b in pairs))


def test_votes_for_each_character(crowd, rows):
    work, _ = crowd
    runs = rows("select document, start_char, end_char, votes from character_votes")
    assert {(name, place): votes for name, start, end, votes in runs for place in range(start, end)} == Counter(
        (name, place) for name, d in work.items() for spans in d.values() for place in characters(spans)
    )


def test_workers_needed_equals_listing_every_team(crowd, rows):
    work, experts = crowd
    found = rows("select measure, m, n, f1 from workers_needed")
    assert len(found) == 2 * 15
    for measure, m, n, score in found:
        units = characters if measure == "character" else set
        hits = total = 0
        for name, workers in work.items():
            teams = list(combinations(map(units, workers.values()), m))
            for team in teams:
                hits += 2 * len(agreed(team, n) & units(experts[name])) / len(teams)
                total += (len(agreed(team, n)) + len(units(experts[name]))) / len(teams)
        assert score == approx(hits / total)


def test_the_papers_worked_confusion(ingest, rows):
    """Labels used 4000, 3000, 2000 and 1000 times; PRO mistaken for the others 200, 300 and 100 times."""
    ingest({"d": "x" * 10_000}, parse=False)
    wrong = ["SUP"] * 200 + ["PRO_BY"] * 300 + ["SUP_BY"] * 100
    spans = [
        (w, name, place)
        for place, label in enumerate(wrong)
        for w, name in zip("abc", ["PRO", "PRO", label], strict=True)
    ]
    rest = ["PRO"] * 2800 + ["SUP"] * 2800 + ["PRO_BY"] * 1700 + ["SUP_BY"] * 900
    spans += [("a", label, place) for place, label in enumerate(rest, 600)]
    mark(("d", worker, label, place, place + 1) for worker, label, place in spans)
    assert rows(
        "select incorrect_label, observed, expected, deviation from confusion_deviations "
        "where correct_label = 'PRO' order by all"
    ) == [("PRO_BY", 300, 200, 0.5), ("SUP", 200, 300, approx(-0.333, abs=5e-4)), ("SUP_BY", 100, 100, 0)]
    assert rows("select distinct deviation from confusion_deviations where correct_label = 'SUP'") == [(None,)]


NESTED = [
    ("paralysis of the limb occurs", "paralysis of the limb", "paralysis of the limb", "equal", None),
    ("exhibits a decrease in platelets", "a decrease in platelets", "platelets", "contains", "decrease in X"),
    ("fail to prevent bad results", "bad results", "prevent bad results", "within", "prevent X"),
    ("can control smoke caused by fire", "control smoke", "smoke caused by fire", "other", None),
    ("🙂 The  Decrease in the yield.", "The  Decrease in the yield.", "yield", "contains", "decrease in X"),
    ("an antidepressant", "antidepressant", "depressant", "contains", "anti-X"),
    ("anti-inflammatory drugs", "anti-inflammatory", "inflammatory", "contains", "anti-X"),
    ("血小板の低下を示す", "血小板の低下", "血小板", "contains", "Xの低下"),
    ("抗うつ薬", "抗うつ", "うつ", "contains", "抗X"),
    ("the rain", "the rain", "rain", "contains", None),
]


@pytest.mark.parametrize("labels", [("PRO", "SUP"), ("down", "up")])
def test_nested_spans_and_their_patterns(ingest, rows, labels):
    ingest({str(i): case[0] for i, case in enumerate(NESTED)}, parse=False)
    mark(
        (str(i), worker, label, *at(text, words))
        for i, (text, *marked, _, _) in enumerate(NESTED)
        for label, words in zip(labels, marked, strict=True)
        for worker in "ab"
    )
    mark([("0", "lonely", labels[1], 0, 9)])
    assert rows("select first_text, second_text, kind from nested_spans order by document") == [c[1:4] for c in NESTED]
    assert dict(rows("select pattern, occurrences from polarity_patterns")) == Counter(c[4] for c in NESTED if c[4])


def test_head_words_and_lengths_of_expert_spans(ingest, rows):
    text = "Leukemia causes high numbers of abnormal cells. Doctors cannot see them clearly."
    ingest({"d": text})
    spans = ["high numbers of abnormal cells.", "abnormal", "see them clearly", "causes high numbers"]
    mark((("d", "e", "PRO", *at(text, words)) for words in spans), "expert")
    assert rows("select words, chunks, head_pos from span_profiles order by start_char") == [
        (3, 2, "VERB"),
        (6, 2, "NOUN"),
        (1, 1, "ADJ"),
        (3, 3, "VERB"),
    ]
    assert dict(rows("select head_pos, share from head_word_tags")) == {"VERB": 0.5, "NOUN": 0.25, "ADJ": 0.25}
    assert dict(rows("select length, spans from span_lengths where unit = 'words'")) == {1: 1, 3: 2, 6: 1}


def test_japanese_heads_are_last_and_chunks_are_bunsetsu(ingest, rows):
    ingest({"d": "血の低下を"}, parse=False)
    altlexdb.sql(
        """
        update documents set language = 'ja';
        insert into sentences select 1, document_id, 0, 0, 5, text from documents;
        insert into tokens (sentence_id, position, start_char, end_char, text, pos, head, chunk) values
            (1, 0, 0, 1, '血', 'NOUN', 2, 0), (1, 1, 1, 2, 'の', 'ADP', 0, 0),
            (1, 2, 2, 4, '低下', 'NOUN', null, 1), (1, 3, 4, 5, 'を', 'ADP', 2, 1);
        """,
        write=True,
    )
    mark([("d", "a", "PRO", 0, 5), ("d", "a", "PRO", 0, 4), ("d", "b", "PRO", 0, 4)])
    assert rows("select votes, words, chunks, head_pos from span_profiles order by end_char") == [
        (2, 3, 2, "NOUN"),
        (1, 4, 2, "ADP"),
    ]


def judgments(missing):
    chance = random.Random(1)
    return [
        (str(item), worker, "xyz"[item % 3] if chance.random() < 0.6 else chance.choice("xyz"))
        for item in range(40)
        for worker in "abcd"
        if chance.random() >= missing
    ]


def test_kappas_match_nltk_and_scikit_learn(rows):
    judge(data := judgments(0))
    task = AnnotationTask([(worker, item, label) for item, worker, label in data])
    # nltk's pi is Fleiss' kappa, and its kappa is the mean of Cohen's over pairs.
    assert rows("select items, cohen_kappa, fleiss_kappa, krippendorff_alpha from judgment_agreement") == [
        (40, approx(task.kappa()), approx(task.pi()), approx(task.alpha()))
    ]


def test_missing_judgments(rows):
    judge(data := judgments(0.4))
    judge([(str(item), "a", "xyz"[item % 3]) for item in range(40)], "expert")
    task = AnnotationTask([(worker, item, label) for item, worker, label in data])
    assert rows("select krippendorff_alpha from judgment_agreement") == [(approx(task.alpha()),)]
    a, b = ({item: label for item, worker, label in data if worker == name} for name in "ab")
    both = a.keys() & b.keys()
    assert rows("select items, cohen_kappa from judgment_pairs where worker_a = 'a' and worker_b = 'b'") == [
        (len(both), approx(cohen_kappa_score([a[i] for i in both], [b[i] for i in both])))
    ]
    others = [label == a[item] for item, worker, label in data if worker != "a" and item in a]
    right = [label == "xyz"[int(item) % 3] for item, label in a.items()]
    assert rows("select judgments, crowd_accuracy, expert_accuracy from worker_quality where worker = 'a'") == [
        (len(a), approx(sum(others) / len(others)), approx(sum(right) / len(a)))
    ]


def test_undefined_agreement_is_null(rows):
    judge([(item, worker, "yes") for item in "12" for worker in "ab"], corpus="same")
    judge([("1", "a", "yes"), ("2", "b", "no")], corpus="alone")
    assert rows(
        "select corpus, agreement, cohen_kappa, fleiss_kappa, krippendorff_alpha from judgment_agreement order by all"
    ) == [("alone", None, None, None, None), ("same", 1, None, None, None)]
