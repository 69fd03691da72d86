from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import altlexdb
from altlexdb import AltlexError
from altlexdb.readers.annotations.offsets import settle_offsets
from altlexdb.readers.annotations.records import Span, Work
from altlexdb.readers.annotations.standoff import read_standoff

HEADER = "document,worker,label,start,end\n"
SPANS = "select document, worker, source, label, text from span_annotations order by all"


def table(content, name="spans.csv"):
    Path(name).write_text(content, "utf-8", newline="")
    return name


@pytest.fixture
def texts(ingest):
    ingest({"007": "Rain causes floods.", "NA": "😀😀 Heat\r\nmelts ice."}, parse=False)


def test_spans_count_once_and_experts_stay_apart(texts, rows, cli):
    table(HEADER + "007,1e5,PRO,12,18\n007,1e5,PRO,12,18\n007,b,,,\nNA,b,SUP,15,18\n")
    for _ in range(2):
        assert cli("ingest", "spans", "spans.csv", "--corpus", "c").code == 0
    altlexdb.ingest_spans(table("document,label,start,end\n007,PRO,12,18\n"), "c", expert=True)
    assert rows(SPANS) == [
        ("007", "1e5", "crowd", "PRO", "floods"),
        ("007", "expert", "expert", "PRO", "floods"),
        ("NA", "b", "crowd", "SUP", "ice"),
    ]
    assert rows("from n_match(2)") == []
    assert rows("select f1 from span_agreement where label = 'PRO' and measure = 'exact'") == [(0.0,)]


def test_a_spreadsheets_table_reads_as_the_clean_one(texts, rows):
    content = "\ufeffStudy 1\r\nNote;End Char;Start Char;Label;Annotator;Document\r\n;;;;;\r\n"
    altlexdb.ingest_spans(
        table(content + '"a;\nb";18.0;12,0;PRO ;a;007\r\n;4;0;PRO;a;007\r\n;18;12;pro;b;007\r\n'), "c"
    )
    assert rows("select label, text, votes from n_match(1) order by 2") == [("PRO", "Rain", 1), ("PRO", "floods", 2)]


def test_later_tables_add_unless_they_replace(texts, rows):
    altlexdb.ingest_spans(table(HEADER + "007,a,PRO,12,18\n007,b,PRO,12,18\n"), "c")
    altlexdb.ingest_spans(table(HEADER + "007,a,PRO,0,4\n"), "c")
    assert len(rows(SPANS)) == 3
    altlexdb.ingest_spans("spans.csv", "c", replace=True)
    assert rows("select worker, text from span_annotations order by 1") == [("a", "Rain"), ("b", "floods")]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("007,a,PRO,12,20", "outside the text of '007', which has 19"),
        ("007,a,PRO,-1,4", "outside the text"),
        ("007,a,PRO,4,4", "start before it ends"),
        ("7,a,PRO,0,4", "no document named '7'"),
        ("007,a,PRO,0,", "whole number"),
        ("007,a,PRO,0,4.5", "whole number"),
        ("007,a,PRO,0,1.000", "whole number"),
        ("007,,PRO,0,4", "worker is empty"),
        ("007,a,,0,4", "label is empty"),
        ("007,a,PRO,0", "columns"),
        ("NA,a,PRO,17,20", "--offsets utf16"),
        ("NA,a,PRO,5,9", "look shifted.*--offsets utf16"),
    ],
)
def test_a_bad_row_is_refused_with_its_line_and_nothing_is_stored(texts, rows, row, cause):
    with pytest.raises(AltlexError, match=rf"spans\.csv, line 3: .*{cause}"):
        altlexdb.ingest_spans(table(f"{HEADER}007,z,PRO,0,4\n{row}\n"), "c")
    assert rows("from assignments") == []


def test_offsets_follow_the_option_or_the_quoted_words(texts, rows):
    altlexdb.ingest_spans(table(HEADER + "NA,a,PRO,10,15\n"), "c", offsets="utf16+lf")
    altlexdb.ingest_spans(table("document,worker,label,start,end,text\nNA,b,PRO,11,16,melts\n"), "c")
    assert rows("select start_char, text, votes from n_match(1)") == [(9, "melts", 2)]
    with pytest.raises(AltlexError, match="cuts a character"):
        altlexdb.ingest_spans(table(HEADER + "NA,a,PRO,1,4\n"), "c", offsets="utf16")


def test_inferred_spans_are_no_votes_and_a_wrong_name_gets_a_hint(texts):
    with pytest.raises(AltlexError, match="line 2: the source is consensus"):
        altlexdb.ingest_spans(table("document,worker,label,start,end,source\nNA,a,PRO,0,1,consensus\n"), "c")
    with pytest.raises(AltlexError, match="nearest stored name is 'NA'"):
        altlexdb.ingest_spans(table(HEADER + "na.txt,a,PRO,0,1\n"), "c")


def test_spans_about_the_title_refresh_the_graphs_cache(texts, rows):
    altlexdb.ingest_spans(table(HEADER + "007,a,PRO,12,18\n007,b,PRO,12,18\n"), "c")
    assert rows("select is_cached from graph_fingerprints") == [(True,)]
    altlexdb.aggregate("c")
    assert rows("select is_cached, effect from graph_fingerprints, cached_statements") == [(True, "flood")]


def test_labels_take_one_spelling(rows):
    altlexdb.ingest_judgments(table("item,worker,label\n1,a,né\n1,b,né\n1,c,NE\u0301\n1,d,ｎé.\n"), "c")
    assert rows("select distinct label from judgments") == [("né",)]


def test_judgments(rows, cli):
    table("Item;Worker;Label\n007;a;1\n007;a;1\n007;b;0\n7;a;1.0\n", "j.csv")
    for _ in range(2):
        assert cli("ingest", "judgments", "j.csv", "--corpus", "c").code == 0
    altlexdb.ingest_judgments(table('{"item": "007", "label": 1.0}\n', "j.jsonl"), "c", expert=True)
    with pytest.raises(AltlexError, match=r"line 3: .*line 2; keep one answer"):
        altlexdb.ingest_judgments(table("item,worker,label\n9,a,1\n9,a,0\n"), "c")
    assert rows("select item, source, worker, label from judgments order by all") == [
        ("007", "crowd", "a", "1"),
        ("007", "crowd", "b", "0"),
        ("007", "expert", "expert", "1"),
        ("7", "crowd", "a", "1"),
    ]


stretch = st.lists(st.sampled_from(["a", " ", "é", "😀", "\r\n", "\n"]), max_size=8).map("".join)


@given(stretch, stretch, stretch, st.booleans(), st.booleans(), st.booleans())
def test_any_way_of_counting_comes_back_as_code_points(before, inside, after, utf16, lf, quoted):
    def counted(text):
        text = text.replace("\r\n", "\n") if lf else text
        return len(text.encode("utf-16-le")) // 2 if utf16 else len(text)

    words = f"<{inside}>"
    work = Work(
        "d", "w", "f", spans=[Span("X", ((counted(before), counted(before + words)),), words if quoted else None)]
    )
    counting = frozenset(["utf16"] * utf16 + ["lf"] * lf)
    settle_offsets([work], {"d": before + words + after}, None if quoted else counting)
    assert work.spans[0].pieces == ((len(before), len(before + words)),)


@given(st.lists(st.sampled_from(["T1\tX 0 3", "R1\t", "E1\t", "*\t", "#1\t", "A1\t", "X ", "T1", *"\t\n :;07"])))
def test_any_brat_file_is_read_or_refused_with_its_line(parts):
    work = Work("d", "w", "f")
    try:
        read_standoff("".join(parts), work)
        settle_offsets([work], {"d": "a b c d e"})
    except AltlexError as error:
        assert str(error).startswith("f, line ")
    else:
        assert all(0 <= start < end <= 9 for span in work.spans for start, end in span.pieces)
