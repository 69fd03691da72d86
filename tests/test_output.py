"""Printing and exporting rows."""

import csv
import io
import json
import subprocess
import sys
from pathlib import Path

import openpyxl
import polars as pl
import pytest
from relation_cases import store_marked

import altlexdb
from altlexdb import AltlexError
from altlexdb.commands.table import render_table

TEXTS = ["=1+1", "@me", "-2+3", "-", "-0.5", 'a, "b"\nc', "007", "雨"]
QUERY = "select unnest([" + ", ".join(f"'{text}'" for text in TEXTS) + "]) as t, -1 as n"


def test_formulas_stay_text(cli):
    guarded = ["'=1+1", "'@me", "'-2+3", *TEXTS[3:]]
    altlexdb.export(QUERY, "o.csv")
    for written in (Path("o.csv").read_text(), cli("sql", QUERY, "--format", "csv").out):
        assert list(csv.reader(io.StringIO(written))) == [["t", "n"], *([text, "-1"] for text in guarded)]
    altlexdb.export(QUERY, "o.xlsx")
    cells = list(openpyxl.load_workbook("o.xlsx").active.iter_rows(min_row=2))
    assert [(t.value, t.data_type, n.value) for t, n in cells] == [(text, "s", -1) for text in TEXTS]


def test_exact_formats(cli):
    for name, read in [("o.parquet", pl.read_parquet), ("o.jsonl.gz", pl.read_ndjson), ("o.csv", pl.read_csv)]:
        altlexdb.export(QUERY, name, raw=True)
        assert read(name)["t"].to_list() == TEXTS
    assert json.loads(cli("sql", "select 0 / 0 as x", "--format", "json").out) == [{"x": None}]
    assert json.loads(cli("sql", "from documents", "--format", "json").out) == []


def test_a_failed_export_leaves_the_old_file_and_the_store(db):
    Path("o.csv").write_text("old")
    Path("link.csv").symlink_to(db)
    for source, name, message in [
        ("select if(i < 9000, 'x', error('late')) from range(9999) as t(i)", "o.csv", "late"),
        ("nothing", "o.csv", "no table, view or corpus named"),
        ("select repeat('x', 40000) as long", "o.xlsx", "column long: a cell holds at most"),
        ("documents", "link.csv", "database's file"),
        ("documents", "o.doc", "not an export format"),
    ]:
        with pytest.raises(AltlexError, match=message):
            altlexdb.export(source, name)
    assert Path("o.csv").read_text() == "old"
    assert sorted(path.name for path in db.parent.iterdir()) == ["corpus.duckdb", "link.csv", "o.csv"]


def test_only_the_table_is_cut_and_it_says_so(cli):
    assert "Only the first 200 rows" in cli("sql", "from range(500)").out
    assert len(cli("sql", "from range(500)", "--format", "jsonl").out.splitlines()) == 500


def test_the_table_highlights_and_disarms(monkeypatch):
    monkeypatch.setenv("COLUMNS", "40")
    table = render_table(["connective", "sentence"], [("led to", "Rain\x1b[2J led to floods in the low town.")], True)
    assert table.count("\x1b[1;33mled") == 2 and "\x1b[2J" not in table
    assert max(map(len, render_table(["a"], [("word " * 30,)], False).splitlines())) <= 40


def test_piping_into_head_is_quiet_and_start_up_is_lean(db):
    script = "import atexit, sys; from altlexdb.commands import main\n"
    script += (
        "atexit.register(lambda: print(*{'polars', 'sqlglot', 'rich'} & set(sys.modules), file=sys.stderr)); main()"
    )
    command = [sys.executable, "-c", script, "sql", "from range(200000)", "--format", "csv"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"range\n"
        process.stdout.close()
        assert (process.stderr.read().strip(), process.wait()) == (b"", 0)


def test_docbin_keeps_text_parse_and_spans(ingest):
    import spacy
    from spacy.tokens import DocBin

    store_marked(ingest, {"a": " [Rain in New York]  <causes> {floods}.\r\n\r\nWe left. "})
    altlexdb.export("c", "o.spacy")
    (doc,) = DocBin().from_disk("o.spacy").get_docs(spacy.blank("en").vocab)
    assert doc.text == " Rain in New York  causes floods.\r\n\r\nWe left. "
    assert [(s.label_, s.text) for s in doc.spans["causal"]] == [
        ("cause", "Rain in New York"),
        ("connective", "causes"),
        ("effect", "floods"),
    ]
    assert [sentence.root.lemma_ for sentence in doc.sents] == ["cause", "leave"]
    assert [entity.text for entity in doc.ents] == ["New York"]
