import io
import tarfile
import zipfile
from pathlib import Path

import pytest

import altlexdb
from altlexdb import AltlexError

TEXT = "Smoking causes cancer and\nheart disease."
FULL = """T1\tCause 0 7\tSmoking
T2\tLink 8 14\tcauses
T3\tEffect 15 21;32 39\tcancer disease
E1\tLink:T2 Cause:T1 Effect:T3
R1\tLeads Arg1:T1 Arg2:T3\t
A1\tDegree E1 Facilitate
M2\tHedged E1
N1\tReference T1 Wiki:12\tTobacco smoking
#1\tAnnotatorNotes T3\ttwo effects; one span
*\tEquiv T1 T3
"""
SMOKING, CANCER = "T1\tCause 0 7\tSmoking\n", "T2\tEffect 15 21\tcancer\n"
SPANS = "select document, worker, label, text from span_annotations order by all"


def write(folder, files):
    for name, content in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def pack(path, files):
    if path.endswith(".zip"):
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        return path
    with tarfile.open(path, "w:xz" if path.endswith("xz") else "w:gz") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content.encode())
            archive.addfile(member, io.BytesIO(content.encode()))
    return path


def test_every_kind_of_line_is_kept_and_loading_twice_adds_nothing(rows):
    write("project", {"a.txt": TEXT, "a.ann": FULL})
    for _ in range(2):
        counts = altlexdb.ingest_brat("project", "c", expert=True)
    assert counts.select("documents", "spans", "links").row(0) == (1, 3, 7)
    assert rows("select source, worker, label, start_char, end_char, text from span_annotations order by 4") == [
        ("expert", "project", "Cause", 0, 7, "Smoking"),
        ("expert", "project", "Link", 8, 14, "causes"),
        ("expert", "project", "Effect", 15, 39, "cancer disease"),
    ]
    assert rows("select local_id, kind, type, target, arguments[2].target, value, text from span_links order by 1") == [
        ("#1", "note", "AnnotatorNotes", "T3", None, None, "two effects; one span"),
        ("*", "equivalence", "Equiv", None, "T3", None, None),
        ("A1", "attribute", "Degree", "E1", None, "Facilitate", None),
        ("E1", "event", "Link", "T2", "T3", None, None),
        ("M2", "attribute", "Hedged", "E1", None, None, None),
        ("N1", "normalization", "Reference", "T1", None, "Wiki:12", "Tobacco smoking"),
        ("R1", "relation", "Leads", None, "T3", None, None),
    ]


@pytest.mark.parametrize("container", ["it's a földer [1]", "p.zip", "p.tgz", "p.tar.xz"])
def test_annotator_folders_tell_found_nothing_from_never_saw_it(rows, container):
    files = {f"wrap/study/{person}/a.txt": TEXT for person in ("ann", "bob", "cy", "di")} | {
        "wrap/study/ann/a.ann": SMOKING + CANCER,
        "wrap/study/bob/a.ann": SMOKING.replace("\n", "\r\n"),
        "wrap/study/cy/a.ann": "",
        "wrap/README.txt": "not a document",
        "__MACOSX/wrap/study/ann/._a.ann": "junk",
    }
    altlexdb.ingest_brat((pack if container.startswith("p.") else write)(container, files), "c")
    assert rows("select name from documents") == [("a",)]
    assert rows("select worker from assignments order by 1") == [("ann",), ("bob",), ("cy",)]
    # Three pairs: 2 of 2 units match, then 0 of 1 twice.
    assert rows("select f1 from span_agreement where label = 'Cause' and measure = 'exact'") == [(0.5,)]


@pytest.mark.parametrize(("second", "text"), [("b", TEXT), ("a", "Smoking is another text.")])
def test_folders_that_share_no_document_are_batches(rows, second, text):
    write("p", {"01/a.txt": TEXT, "01/a.ann": SMOKING, f"02/{second}.txt": text, f"02/{second}.ann": SMOKING})
    altlexdb.ingest_brat("p", "c")
    assert rows(SPANS) == [("01/a", "p", "Cause", "Smoking"), (f"02/{second}", "p", "Cause", "Smoking")]


def test_annotators_may_come_one_by_one_with_other_line_ends_and_revise_their_work(rows):
    heart = "T1\tEffect {} {}\theart\n"
    write("ann", {"a.txt": TEXT, "a.ann": SMOKING})
    write("bob", {"a.txt": TEXT.replace("\n", "\r\n"), "a.ann": heart.format(27, 32)})
    altlexdb.ingest_brat("ann", "c")
    altlexdb.ingest_brat("bob/a.ann", "c")
    altlexdb.ingest_brat(write("ann", {"a.ann": heart.format(26, 31)}), "c")
    assert rows("select start_char, text, votes from n_match(1)") == [(26, "heart", 2)]


def test_annotators_may_share_one_folder_of_texts(rows):
    altlexdb.ingest_brat(write("p", {"texts/a.txt": TEXT, "ann/a.ann": SMOKING, "bob/a.ann": CANCER}), "c")
    assert rows(SPANS) == [("a", "ann", "Cause", "Smoking"), ("a", "bob", "Effect", "cancer")]


def test_the_papers_layout_has_a_slot_for_each_document_and_label(rows):
    span = "T1\tPRO 15 21\tcancer\n"
    files = {"PRO/0008/1": span, "PRO/0008/2": span, "SUP/0008/1": "", "PRO/0009/1": span.replace("PRO", "Entity")}
    write("p", {f"annotations/{name}.ann": content for name, content in files.items()})
    altlexdb.ingest_brat(write("p", {"texts/0008.txt": TEXT, "texts/0009.txt": TEXT}), "c")
    assert rows("select worker, label from assignments order by 1") == [(name, name[:3]) for name in sorted(files)]
    assert rows("select document, label, votes from n_match(1) order by 1") == [("0008", "PRO", 2), ("0009", "PRO", 1)]


@pytest.mark.parametrize(
    ("text", "span", "start"),
    [
        ("😀 rain 😀 floods", "9 15", 9),
        ("😀 rain 😀 floods", "11 17", 9),
        ("rain\r\nand\r\nfloods", "11 17", 11),
        ("rain\r\nand\r\nfloods", "9 15", 11),
        ("rain\nand\nfloods", "11 17", 9),
        ("😀😀\r\nfloods", "5 11", 4),
        ("\ufeffrain floods", "6 12", 5),
        ("\ufeffrain floods", "5 11", 5),
    ],
)
def test_the_quoted_words_settle_how_offsets_were_counted(rows, text, span, start):
    altlexdb.ingest_brat(write("p", {"a.txt": text, "a.ann": f"T1\tX {span}\tfloods\n"}), "c")
    assert rows("select start_char, text from span_annotations") == [(start, "floods")]


def test_a_quote_may_run_over_a_line_break(rows):
    altlexdb.ingest_brat(write("p", {"a.txt": TEXT, "a.ann": "T1\tX 22 31\tand\nheart\n" + CANCER}), "c")
    assert rows("select text from span_annotations order by 1") == [("and\nheart",), ("cancer",)]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("T2\tEffect 16 22\tcancer", "hold 'ancer ', not 'cancer'"),
        ("T2\tEffect 15 99\tcancer", "outside the text"),
        ("T2\tEffect 21 15\tcancer", "start before it ends"),
        ("T2 Effect 15 21 cancer", "not a brat annotation"),
        ("T2\tEffect 15 x\tcancer", "not a brat annotation"),
        ("T2\tEffect 15 21;18 25\tcancer cer and", "overlap"),
        ("T1\tEffect 15 21\tcancer", "also used on line 1"),
        ("R1\tLeads Arg1:T1 Arg2:T9", "refers to T9"),
        ("T2\tEffect 15 21\tcanc\udce9r", "not UTF-8"),
    ],
)
def test_a_bad_line_is_refused_with_its_place_and_nothing_is_stored(rows, line, cause):
    bad = (SMOKING + line).encode(errors="surrogateescape")
    write("p", {"a.txt": TEXT, "a.ann": SMOKING, "b.txt": TEXT, "b.ann": bad})
    with pytest.raises(AltlexError, match=rf"p/b\.ann, line 2: .*{cause}"):
        altlexdb.ingest_brat("p", "c")
    assert rows("select count(*) from corpora") == [(0,)]


def test_annotators_texts_must_agree_and_an_annotated_text_cannot_change(rows):
    files = {f"{person}/{name}.txt": TEXT for person in "xy" for name in "ab"}
    altlexdb.ingest_brat(write("p", files | {name[:-3] + "ann": SMOKING for name in files}), "c")
    with pytest.raises(AltlexError, match=r"y/b\.txt: differs from p/x/b\.txt"):
        altlexdb.ingest_brat(write("p", {"y/b.txt": "Smoking kills."}), "c")
    with pytest.raises(AltlexError, match="annotations"):
        altlexdb.ingest_brat(write("p", {"x/b.txt": "Smoking kills."}), "c")
    assert len(rows(SPANS)) == 4


@pytest.mark.parametrize("archive", ["p.zip", "p.tgz"])
def test_bad_archives_are_refused_and_write_nothing(db, archive):
    with pytest.raises(AltlexError, match="points outside"):
        altlexdb.ingest_brat(pack(archive, {"../a.txt": TEXT, "../a.ann": SMOKING}), "c")
    assert not (db.parent.parent / "a.txt").exists()
    with pytest.raises(AltlexError, match="expands past the limit"):
        altlexdb.ingest_brat(pack(archive, {"a.txt": " " * 51_000_000, "a.ann": ""}), "c")
    Path(archive).write_bytes(Path(pack(archive, {"a.txt": TEXT, "a.ann": SMOKING})).read_bytes()[:-6])
    with pytest.raises(AltlexError, match="cannot be read"):
        altlexdb.ingest_brat(archive, "c")


def test_the_command_leaves_parsing_for_later_and_knows_japanese(cli, rows):
    write(
        "p", {"en.txt": TEXT, "en.ann": SMOKING, "ja.txt": "喫煙は癌を引き起こす。", "ja.ann": "T1\tCause 0 2\t喫煙\n"}
    )
    done = cli("ingest", "brat", "p", "--corpus", "c")
    assert (done.code, done.out) == (0, "")
    assert "altlexdb parse" in done.err
    assert rows("select name, language, parser from documents order by 1") == [("en", "en", None), ("ja", "ja", None)]
