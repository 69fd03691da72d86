import csv
import json
import zipfile
from pathlib import Path

import pytest

import altlexdb
from altlexdb import AltlexError

TEXT = "😀 Rain\r\ncauses floods."
SPANS = "select document, worker, source, label, text from span_annotations order by all"
JUDGMENTS = "select item, worker, label, accepted from judgments order by all"
LINKS = "select kind, type, arguments[1].target, arguments[2].target, value from span_links order by all"


def batch(*rows):
    with Path("batch.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return "batch.csv"


def saved(value, name="export.json"):
    Path(name).write_text(json.dumps(value))
    return name


def entities(*offsets):
    return [{"startOffset": start, "endOffset": end, "label": "PRO"} for start, end in offsets]


@pytest.mark.parametrize(
    ("column", "wrap"),
    [("Answer.taskAnswers", lambda found: [{"marks": {"entities": found}}]), ("Answer.marks.entities", list)],
)
def test_mturk_spans(rows, cli, column, wrap):
    batch(
        ["HITId", "WorkerId", "AssignmentStatus", "Input.query", "Input.passage", column, "Approve", "Reject"],
        ["H1", "a", "Approved", "Why so?", TEXT, json.dumps(wrap(entities((15, 21))))],
        ["H1", "b", "Submitted", "Why so?", TEXT, json.dumps(wrap([]))],
        ["H1", "c", "Rejected", "Why so?", TEXT, json.dumps(wrap(entities((3, 7))))],
        ["H1", "d", "Submitted", "Why so?", TEXT, json.dumps(wrap([])), "", "spam"],
    )
    for _ in range(2):
        assert cli("ingest", "mturk", "batch.csv", "--corpus", "c").code == 0
    assert rows(SPANS) == [("H1", "a", "crowd", "PRO", "floods"), ("H1", "c", "crowd", "PRO", "Rain")]
    assert rows("select worker from assignments where accepted order by 1") == [("a",), ("b",)]


def test_mturk_offsets_that_skipped_an_html_entity_are_not_taken_silently(rows):
    header = ["HITId", "WorkerId", "Input.text", "Answer.x.entities"]
    batch(header, ["H1", "a", "Wind &amp; rain cause floods", json.dumps(entities((7, 11), (18, 24)))])
    with pytest.raises(AltlexError, match=r"line 2: the offsets look shifted.*html"):
        altlexdb.ingest_mturk("batch.csv", "c")
    altlexdb.ingest_mturk("batch.csv", "c", offsets="html")
    assert rows("select text from span_annotations order by 1") == [("floods",), ("rain",)]


def test_mturk_choices(rows):
    batch(
        ["HITId", "WorkerId", "Input.id", "Answer.causal.yes", "Answer.causal.no", "Answer.category.label"],
        ["H1", "a", "007", "true", "false", "Reason"],
        ["H1", "b", "007", "FALSE", "TRUE", "None"],
    )
    with pytest.raises(AltlexError, match="--answer: category, causal"):
        altlexdb.ingest_mturk("batch.csv", "c")
    altlexdb.ingest_mturk("batch.csv", "c", answer="causal", name="id")
    altlexdb.ingest_mturk("batch.csv", "d", answer="Answer.category")
    assert [row[:3] for row in rows(JUDGMENTS)] == [
        ("007", "a", "yes"),
        ("007", "b", "no"),
        ("H1", "a", "Reason"),
        ("H1", "b", "None"),
    ]


REPORT = [
    ["_unit_id", "_golden", "_tainted", "_worker_id", "kind", "kind_gold", "sentence"],
    ["1", "false", "false", "a", "CAUSES\nTREATS", "", "Rain causes floods."],
    ["1", "false", "true", "b", "TREATS\nCAUSES", "", "Rain causes floods."],
    ["2", "true", "false", "a", "TREATS", "CAUSES", "Heat melts ice."],
    ["2", "true", "false", "a", "CAUSES", "CAUSES", "Heat melts ice."],
]


def test_crowdflower(rows, cli):
    assert cli("ingest", "crowdflower", batch(*REPORT), "--corpus", "c").code == 0
    assert rows(JUDGMENTS) == [
        ("1", "a", "CAUSES|TREATS", True),
        ("1", "b", "CAUSES|TREATS", False),
        ("2", "a", "TREATS", True),
        ("2", "gold", "CAUSES", True),
    ]
    assert rows("select worker from judgments where source = 'expert'") == [("gold",)]
    assert rows("select text from documents where name = '2'") == [("Heat melts ice.",)]


def test_crowdflower_checkboxes_as_items_and_the_aggregated_report(rows):
    altlexdb.ingest_crowdflower(batch(*REPORT), "c", each_choice=True)
    assert rows("select item, label from judgments where worker = 'a' order by 1") == [
        ("1:CAUSES", "yes"),
        ("1:TREATS", "yes"),
        ("2:CAUSES", "no"),
        ("2:TREATS", "yes"),
    ]
    with pytest.raises(AltlexError, match="full report"):
        altlexdb.ingest_crowdflower(batch(["_unit_id", "kind:confidence"], ["1", "0.5"]), "c")


def test_crowdflower_tells_a_choice_from_free_text_but_never_guesses_between_choices(rows):
    header = ["_unit_id", "_worker_id", "why", "kind"]
    altlexdb.ingest_crowdflower(batch(header, ["1", "a", "n/a", "CAUSES"], ["1", "b", "N/A", "TREATS"]), "c")
    assert rows("select label from judgments order by 1") == [("CAUSES",), ("TREATS",)]
    with pytest.raises(AltlexError, match=r"--answer.*why, kind"):
        altlexdb.ingest_crowdflower(batch(header, ["1", "a", "cue", "CAUSES"], ["1", "b", "guess", "TREATS"]), "c")


def region(name, start, end, text, label):
    return {"id": name, "type": "labels", "value": {"start": start, "end": end, "text": text, "labels": [label]}}


def test_labelstudio(rows, cli):
    first = [
        region("r", 2, 6, "Rain", "Cause"),
        region("f", 15, 21, "floods", "Effect"),
        {"type": "relation", "from_id": "f", "to_id": "r", "direction": "left", "labels": ["leads to"]},
        {"id": "f", "type": "choices", "from_name": "sure", "value": {"start": 15, "end": 21, "choices": ["very"]}},
    ]
    annotations = [
        {"completed_by": 1, "result": first},
        {"completed_by": {"id": 2}, "result": [region("x", 16, 22, "floods", "Effect")]},
        {"completed_by": 3, "result": []},
        {"completed_by": 4, "result": [], "was_cancelled": True},
        {"completed_by": 5, "result": [region("y", 2, 14, "Rain\\n\\ncauses", "Cause")], "ground_truth": True},
    ]
    saved([{"id": 7, "data": {"text": TEXT, "source": "news"}, "annotations": annotations, "predictions": [{}]}])
    for _ in range(2):
        assert cli("ingest", "labelstudio", "export.json", "--corpus", "c").code == 0
    assert rows(SPANS) == [
        ("7", "1", "crowd", "Cause", "Rain"),
        ("7", "1", "crowd", "Effect", "floods"),
        ("7", "2", "crowd", "Effect", "floods"),
        ("7", "5", "expert", "Cause", "Rain\r\ncauses"),
    ]
    assert rows("select worker from assignments order by 1") == [("1",), ("2",), ("3",), ("5",)]
    assert rows(LINKS) == [("attribute", "sure", None, None, "very"), ("relation", "leads to", "T1", "T2", None)]


def test_labelstudio_minimal_export_finds_a_stored_document_by_its_text(ingest, rows):
    ingest({"storm": TEXT}, parse=False)
    marks = [region("r", 2, 6, "Rain", "Cause")["value"]]
    saved([{"id": 7, "text": TEXT, "annotator": 1, "label": marks}, {"id": 7, "text": TEXT, "annotator": 2}])
    altlexdb.ingest_labelstudio("export.json", "c")
    assert rows(SPANS) == [("storm", "1", "crowd", "Cause", "Rain")]
    assert rows("select (select count(*) from documents), count(*) from assignments") == [(1, 2)]


def test_labelstudio_csv_and_json_of_one_project_count_once(rows):
    marks = [region("r", 2, 6, "Rain", "Cause")]
    annotations = [{"completed_by": {"id": 1, "email": "a@example.org"}, "result": marks}]
    altlexdb.ingest_labelstudio(saved([{"id": 7, "data": {"text": TEXT}, "annotations": annotations}]), "c")
    batch(
        ["annotation_id", "annotator", "id", "label", "text"],
        ["1", "a@example.org", "7", json.dumps([marks[0]["value"]]), TEXT],
        ["2", "b@example.org", "7", "", TEXT],
        ["", "", "8", "", "Nobody has read this."],
    )
    altlexdb.ingest_labelstudio("batch.csv", "c")
    assert rows(SPANS) == [("7", "a@example.org", "crowd", "Cause", "Rain")]
    assert rows("select worker from assignments order by 1") == [("a@example.org",), ("b@example.org",)]


def test_another_projects_ids_do_not_overwrite_judgments(rows):
    altlexdb.ingest_doccano(saved({"id": 1, "text": TEXT, "label": ["yes"]}, "ann.jsonl"), "c")
    with pytest.raises(AltlexError, match="another text named '1'"):
        altlexdb.ingest_doccano(saved({"id": 1, "text": "Snow.", "label": ["no"]}, "ann.jsonl"), "c")
    assert rows("select text, label from documents, judgments") == [(TEXT, "yes")]


def test_examples_without_ids_are_known_by_their_text(rows):
    for member in ("ann", "bob"):
        altlexdb.ingest_doccano(saved({"text": TEXT, "label": [[3, 7, "Cause"]]}, f"{member}.jsonl"), "c")
    assert rows("select text, votes from n_match(1)") == [("Rain", 2)]


def test_labelstudio_choices(rows):
    result = [{"type": "choices", "from_name": "causal", "value": {"choices": ["yes"]}}]
    task = {"id": 7, "data": {"body": TEXT}, "annotations": [{"completed_by": 1, "result": result}]}
    altlexdb.ingest_labelstudio(saved([task]), "c")
    saved([{"id": 7, "text": TEXT, "annotator": 2, "causal": "no"}])
    with pytest.raises(AltlexError, match="--answer"):
        altlexdb.ingest_labelstudio("export.json", "c")
    altlexdb.ingest_labelstudio("export.json", "c", answer="causal")
    assert rows(JUDGMENTS) == [("7", "1", "yes", True), ("7", "2", "no", True)]
    assert rows("from assignments") == []


@pytest.mark.parametrize(
    ("task", "cause"),
    [
        ({"data": {"text": "/data/upload/1/a.txt"}}, "address of a file"),
        ({"data": {"left": "a", "right": "b"}}, "--text"),
        ({"annotations": "none"}, "must be a list"),
        ({"annotations": [{"result": [{"type": "hypertextlabels", "value": {}}]}]}, "only Labels on a Text"),
        ({"annotations": [{"result": [region("r", 0, 4, "snow", "X")]}]}, "not 'snow'"),
    ],
)
def test_labelstudio_refusals(rows, task, cause):
    with pytest.raises(AltlexError, match=rf"export\.json, task 1: .*{cause}"):
        altlexdb.ingest_labelstudio(saved([{"id": 1, "data": {"text": TEXT}} | task]), "c")
    assert rows("from documents") == []


@pytest.mark.parametrize(("options", "readers"), [([], ["ann", "bob"]), (["--confirmed"], ["ann", "bob", "cy"])])
def test_doccano(rows, cli, options, readers):
    marks = [
        {"id": 31, "label": "Cause", "start_offset": 3, "end_offset": 7},
        {"id": 32, "label": "Effect", "start_offset": 16, "end_offset": 22},
    ]
    members = {
        "ann": {"id": 1, "entities": marks, "relations": [{"id": 5, "from_id": 31, "to_id": 32, "type": "leads"}]},
        "bob": {"id": 9, "label": [[16, 22, "Effect"]]},
        "cy": {"id": 1, "label": []},
    }
    with zipfile.ZipFile("export.zip", "w") as archive:
        for member, example in members.items():
            archive.writestr(f"{member}.jsonl", json.dumps(example | {"text": TEXT}) + "\n")
    assert cli("ingest", "doccano", "export.zip", "--corpus", "c", *options).code == 0
    assert rows("select document, text, votes from n_match(1) order by 2") == [("1", "Rain", 1), ("1", "floods", 2)]
    assert rows("select list(worker order by worker) from assignments") == [(readers,)]
    assert rows(LINKS) == [("relation", "leads", "T1", "T2", None)]


def test_doccano_categories_and_spans_that_were_imported_as_code_points(rows):
    altlexdb.ingest_doccano(saved({"id": 1, "text": TEXT, "label": ["b", "a"]}, "ann.jsonl"), "c")
    assert rows(JUDGMENTS) == [("1", "ann", "a|b", True)]
    with pytest.raises(AltlexError, match=r"ann\.jsonl, line 1: .*--offsets code-points"):
        altlexdb.ingest_doccano(saved({"id": 1, "text": TEXT, "label": [[2, 6, "Cause"]]}, "ann.jsonl"), "c")
