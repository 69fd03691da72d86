import json
from pathlib import Path

import pytest

import altlexdb
from altlexdb import AltlexError
from tests.test_brat import CANCER, FULL, SMOKING, TEXT, write
from tests.test_span_tables import HEADER, table


def contents(rows, corpus):
    return [
        rows(
            f"select name, documents.text, kept.* exclude (document_id{hidden}) "
            f"from {name} as kept join documents using (document_id) where corpus = ? order by all",
            corpus,
        )
        for name, hidden in [("assignments", ""), ("spans", ", local_id"), ("span_links", "")]
    ]


@pytest.mark.parametrize(
    "files",
    [
        {"x/a.txt": TEXT, "x/a.ann": FULL, "y/b.txt": TEXT, "y/b.ann": ""},
        {"ann/a.txt": TEXT, "ann/a.ann": FULL, "bob/a.txt": TEXT, "bob/a.ann": ""},
        {"texts/8.txt": TEXT, "annotations/Cause/8/1.ann": SMOKING, "annotations/Effect/8/1.ann": ""},
    ],
)
def test_brat_survives_a_round_trip(rows, files):
    altlexdb.ingest_brat(write("p", files), "c")
    expected = contents(rows, "c")
    for source, target in [("span_annotations", "out.zip"), ("c", "out")]:
        altlexdb.export(source, target, format="brat")
        altlexdb.ingest_brat(target, target)
        assert contents(rows, target) == expected


def test_brat_holds_awkward_names_and_line_breaks_inside_its_folder(ingest, rows, db):
    ingest({"../up: 5%": "😀 Rain\r\ncauses floods.", "/top": "Heat melts ice."}, parse=False)
    altlexdb.ingest_spans(table(HEADER + "../up: 5%,..,is a: cause,2,14\n/top,b/c,X,0,4\n"), "c")
    altlexdb.export("c", "deep/out", format="brat")
    assert [path.name for path in Path("deep").iterdir()] == ["out"]
    assert (
        Path("deep/out/%2E%2E/%2E%2E/up%3A 5%25.ann")
        .read_text("utf-8")
        .startswith("T1\tis%20a%3A%20cause 2 6;8 14\tRain causes\n")
    )
    altlexdb.ingest_brat("deep/out", "again")
    assert contents(rows, "again") == contents(rows, "c")


def test_a_query_exports_only_its_spans_and_the_links_between_them(db):
    altlexdb.ingest_brat(write("p", {"a.txt": TEXT, "a.ann": FULL, "b.txt": TEXT, "b.ann": ""}), "c")
    altlexdb.export("from span_annotations where label = 'Cause'", "out", format="brat")
    assert sorted(path.name for path in Path("out").iterdir()) == ["a.ann", "a.txt", "annotation.conf"]
    assert Path("out/a.ann").read_text() == SMOKING + "N1\tReference T1 Wiki:12\tTobacco smoking\n"


def test_experts_get_a_project_of_their_own(db):
    altlexdb.ingest_brat(write("ann", {"a.txt": TEXT, "a.ann": SMOKING}), "c")
    altlexdb.ingest_brat(write("gold", {"a.txt": TEXT, "a.ann": CANCER}), "c", expert=True)
    altlexdb.export("c", "out", format="brat")
    assert (Path("out/crowd/a.ann").read_text(), Path("out/expert/a.ann").read_text()) == (SMOKING, CANCER)
    with pytest.raises(AltlexError, match="several exports"):
        altlexdb.ingest_brat("out", "again")


def test_iob2_and_jsonl(ingest, cli):
    ingest({"a": "Heavy rain causes floods."}, parse=False)
    marks = "a,{0},Cause,0,10\na,{0},PRO,18,24\n"
    altlexdb.ingest_spans(table(HEADER + marks.format("x") + marks.format("y") + "a,y,PRO,7,10\n"), "c")
    assert "altlexdb parse" in cli("export", "n_match(2)", "out.iob2").err
    assert not Path("out.iob2").exists()
    altlexdb.parse("c")
    altlexdb.export("n_match(2)", "out.iob2")
    assert Path("out.iob2").read_text() == (
        "# document = a\n# worker = consensus\nHeavy\tB-Cause\nrain\tI-Cause\ncauses\tO\nfloods\tB-PRO\n.\tO\n\n"
    )
    assert "Cause, PRO" in cli("export", "from span_annotations where worker = 'y'", "out.iob2").err
    assert Path("out.iob2").read_text().splitlines()[2:4] == ["Heavy\tB-Cause\tO", "rain\tI-Cause\tB-PRO"]

    altlexdb.export("c", "out.jsonl", format="annotated-jsonl")
    x, y = map(json.loads, Path("out.jsonl").read_text().splitlines())
    assert (x["document"], x["worker"], x["text"], len(y["spans"])) == ("a", "x", "Heavy rain causes floods.", 3)
    assert [(s["start"], s["end"], s["text"]) for s in x["spans"]] == [(0, 10, "Heavy rain"), (18, 24, "floods")]
