"""Reading and parsing plain text and tables."""

import bz2
import csv
import gzip
import lzma
import os
import zipfile
from pathlib import Path
from unittest import mock

import polars as pl
import pyarrow
import pytest
from hypothesis import given
from hypothesis import strategies as st

import altlexdb
from altlexdb import AltlexError
from altlexdb.parsing import corpus, english
from altlexdb.readers.text import read_texts

TABLE = [("007", 'Rain, "heavy" rain.\nIt fell.'), ("NA", "Frost; ice."), ("1e5", "=SUM(A1)")]
CSV = 'name,text\n007,"Rain, ""heavy"" rain.\nIt fell."\nNA,Frost; ice.\n1e5,=SUM(A1)\n'
TABLES = {
    "clean.csv": CSV.encode(),
    "bom.csv": CSV.encode("utf-8-sig"),
    "zipped.CSV.gz": gzip.compress(CSV.encode()),
    "zipped.csv.bz2": bz2.compress(CSV.encode()),
    "titled.csv": ("My texts\n\n" + CSV.replace("name,text", " Name , TEXT ") + ",\n\n").encode(),
    "excel.csv": b'x;name;text\r\n;007;"Rain, ""heavy"" rain.\nIt fell."\r\n;NA;"Frost; ice."\r\n;1e5;=SUM(A1)\r\n',
    "typed.csv": b'name, text\n007, "Rain, ""heavy"" rain.\nIt fell."\nNA, Frost; ice.\n1e5, =SUM(A1)\n',
    "zipped.csv.zst": pyarrow.compress(CSV.encode(), "zstd", asbytes=True),
    "tabs.tsv": b'name\ttext\n007\t"Rain, ""heavy"" rain.\nIt fell."\nNA\tFrost; ice.\n1e5\t=SUM(A1)',
    "lines.jsonl": b'{"name": "007", "text": "Rain, \\"heavy\\" rain.\\nIt fell."}\n\n'
    b'{"Text": "Frost; ice.", "title": "NA"}\n{"name": 1e5, "text": "=SUM(A1)", "other": [1]}\n',
}


@pytest.mark.parametrize("name", TABLES)
def test_tables_as_people_save_them(tmp_path, name):
    path = tmp_path / f"[é] it's {name}"
    path.write_bytes(TABLES[name])
    assert [(d.name, d.text) for d in read_texts(path)] == TABLE


def test_parquet_and_plain_quotes_in_tsv(tmp_path):
    pl.DataFrame(TABLE, ["title", "text"], orient="row").write_parquet(tmp_path / "t.parquet")
    assert [(d.name, d.text) for d in read_texts(tmp_path / "t.parquet")] == TABLE
    (tmp_path / "t.tsv").write_text('text\n"Go," she said.\n"Never closed.\n')
    assert [(d.name, d.text) for d in read_texts(tmp_path / "t.tsv")] == [
        ("t:1", '"Go," she said.'),
        ("t:2", '"Never closed.'),
    ]


@pytest.mark.parametrize(
    "texts", [['"It rained.', 'We left."'], ['"Go."', 'She said "go" twice.']], ids=["runs on", "bare quotes"]
)
def test_a_scripts_tsv_keeps_quotes_that_could_pass_for_quoting(tmp_path, texts):
    (tmp_path / "t.tsv").write_text("name\ttext\n" + "".join(f"{n}\t{text}\n" for n, text in enumerate(texts)))
    assert [d.text for d in read_texts(tmp_path / "t.tsv")] == texts


@given(st.lists(st.text("a é,;\"'\n\r=", min_size=1).filter(str.strip), min_size=1), st.sampled_from(",;\t"))
def test_whatever_a_csv_writer_wrote_is_read_back(tmp_path_factory, texts, delimiter):
    path = tmp_path_factory.getbasetemp() / "written.csv"
    with open(path, "w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows([("name", "text"), *enumerate(texts)])
    assert [d.text for d in read_texts(path)] == texts


def test_folders_follow_links_open_archives_and_say_what_they_skip(cli, rows):
    for folder in ("in", "elsewhere"):
        Path(folder).mkdir()
    Path("elsewhere/a.txt").write_text("Linked.")
    Path("in/linked").symlink_to("../elsewhere")
    Path("in/loop").symlink_to(".")
    Path("in/paper.pdf").write_bytes(b"%PDF")
    with zipfile.ZipFile("in/more.zip", "w") as archive:
        archive.writestr("./b.txt.gz", gzip.compress(b"Packed twice."))
        archive.writestr("__MACOSX/._b.txt", b"\0")
    assert "skipped 1 with .pdf" in cli("ingest", "text", "in", "--corpus", "c", "--no-parse").err
    assert rows("select name, text from documents order by all") == [("b", "Packed twice."), ("linked/a", "Linked.")]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", b"Fine.\nCaf\xe9.\n", "a.txt, line 2: this is not UTF-8"),
        ("a.txt", "Text.".encode("utf-16"), "a.txt, line 1: this is not UTF-8"),
        ("a.txt", b"\0\1\2", "binary"),
        ("a.txt.gz", gzip.compress(b"Text." * 99)[:-9], "a.txt.gz: cannot be read"),
        ("a.csv", b"name,body\na,b\n", "no column named 'text'; the header has 'name', 'body'"),
        ("a.csv", b"kind,body\ntext,Rain.\ntext,Sun.\n", "the header has 'kind', 'body'. If line 2 is the header"),
        ("a.docx", b"PK", "save it as plain text"),
        ("a.csv", b"name,text\na,b\nc,d, e\n", "a.csv, line 3: the header has 2 columns"),
        ("a.csv", b'name,text\na,"b\nc,d\n', "a.csv, line 2: a quote"),
        ("a.csv", b"name,text\na,b\na,c\n", "a.csv, line 3: an earlier document is also named 'a'"),
        ("a.jsonl", b'{"text": "a"}\n{"text": \n', "a.jsonl, line 2: not valid JSON"),
        ("a.jsonl", b'{"text": "a"}\n{"body": "b"}\n', "a.jsonl, line 2: no column named 'text'"),
        ("a.jsonl", b'{"text": "\\ud83d"}\n', "half of a character"),
        ("a.parquet", b"nope", "not a readable Parquet file"),
        ("a.txt", b"  \n", "holds no text"),
    ],
)
def test_bad_input_names_the_cause_and_stores_nothing(cli, rows, name, content, message):
    Path(name).write_bytes(content)
    result = cli("ingest", "text", name, "--corpus", "c")
    assert result.code == 1 and message in result.err
    assert rows("from corpora") == []


def test_missing_paths_empty_folders_and_bombs(tmp_path):
    with pytest.raises(AltlexError, match="no such file"):
        list(read_texts(tmp_path / "nothing"))
    with pytest.raises(AltlexError, match="is empty"):
        list(read_texts(tmp_path))
    with zipfile.ZipFile(tmp_path / "bomb.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.txt", b"a" * 60_000_000)
    with pytest.raises(AltlexError, match="expands more than"):
        list(read_texts(tmp_path / "bomb.zip"))
    (tmp_path / "bomb.jsonl.xz").write_bytes(lzma.compress(b" " * 10_000_000 + b"\n", preset=0) * 8)
    with pytest.raises(AltlexError, match="expands more than"):
        list(read_texts(tmp_path / "bomb.jsonl.xz"))


def test_running_again_adds_nothing_and_a_change_replaces(ingest, rows):
    assert ingest({"a": "Rain fell.", "b": "We left."})["status"].to_list() == ["added", "added"]
    assert ingest({"a": "Rain fell.", "b": "We all stayed."})["status"].to_list() == ["unchanged", "replaced"]
    assert rows("select text from sentences order by all") == [("Rain fell.",), ("We all stayed.",)]
    assert rows("select count(*) from tokens") == [(7,)]


def test_files_with_one_name_are_both_kept(db, rows):
    for year in ("2001", "2002"):
        Path(year).mkdir()
        Path(year, "report.txt").write_text(f"Written in {year}.")
    for year in ("2001", "2002", "2001", "2002"):
        altlexdb.ingest_text(year, "c", parse=False)
    Path("2002/report.txt").write_text("Rewritten.")
    altlexdb.ingest_text("2002", "c", parse=False)
    assert rows("select text from documents order by name") == [("Written in 2001.",), ("Rewritten.",)]


def test_line_ends_and_a_byte_order_mark_change_no_parse(db, rows):
    text = "Floods\n\nThe rain that fell\non Monday 😀 caused floods.\nWe  left.\n"
    Path("unix.txt").write_bytes(text.encode())
    Path("windows.txt").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    altlexdb.ingest_text(["unix.txt", "windows.txt"], "c")
    query = """
        select sentences.position, t.text, lemma, tag, head, dep, d.text[t.start_char + 1 : t.end_char]
        from tokens as t join sentences using (sentence_id) join documents as d using (document_id)
        where name = ? order by sentence_id, t.position
    """
    tokens = rows(query, "windows")
    assert tokens == rows(query, "unix")
    assert all(token[1] == token[-1] for token in tokens) and tokens[-1][0] == 2


@given(st.lists(st.sampled_from(["Rain fell.", "and", "We left. ", "\n", "\n", " "]), max_size=40).map("".join))
def test_line_ends_move_no_cut(text):
    with mock.patch.object(corpus, "MAX_PARAGRAPH_CHARACTERS", 25):
        cuts = [
            [part.split() for _, part in corpus.split_paragraphs(text.replace("\n", end))] for end in ("\n", "\r\n")
        ]
    assert cuts[0] == cuts[1]


def test_a_long_document_is_spread_over_workers(ingest, rows, monkeypatch):
    monkeypatch.setattr(corpus, "_TASK_CHARACTERS", 100)
    monkeypatch.setattr(corpus, "MAX_PARAGRAPH_CHARACTERS", 120)
    monkeypatch.setitem(os.environ, "ALTLEXDB_JOBS", "2")
    sentences = [f"The river rose {n} metres." for n in range(60)]
    ingest({"book": " ".join(sentences), "blank": " ", "short": "It fell."})
    assert [text for (text,) in rows("select text from sentences order by sentence_id")] == [*sentences, "It fell."]
    assert altlexdb.check().is_empty()


@given(st.text(st.sampled_from('ab A.?"(-\n\r\t\u00a0\u200b😀é。'), max_size=60), st.booleans())
def test_offsets_slice_to_their_text(text, tokenized):
    tokens = []
    for offset, paragraph in corpus.split_paragraphs(text):
        (parse,) = english.parse_paragraphs([(paragraph, tokenized)])
        tokens += [(offset, token) for sentence in parse.sentences for token in sentence.tokens]
    assert all(text[offset + t.start_char : offset + t.end_char] == t.text for offset, t in tokens)
    assert "".join("".join(t.text for _, t in tokens).split()) == "".join(text.split())


def test_remembered_lemmas_are_spacys_own():
    texts = [
        "The leaves fell as she leaves.",
        "There are mice. Let's go, we're gonna be late.",
        "Better dams leave mice.",
    ]
    for text, parse in zip(texts, english.parse_paragraphs([(text, False) for text in texts]), strict=True):
        ours = [(t.lemma, t.pos, t.morph or "") for sentence in parse.sentences for t in sentence.tokens]
        assert ours == [(t.lemma_, t.pos_, str(t.morph)) for t in english.pipeline()(text)]
