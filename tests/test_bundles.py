"""Whole-corpus export and import."""

import polars as pl
import pytest
from relation_cases import store_marked

import altlexdb
from altlexdb import AltlexError

TEXTS = ["[Rain] <causes> {floods}.", "[Dams] <prevent> {floods}. They cost money."]


def test_merging_gives_new_ids_and_refuses_a_clash(ingest, rows, db):
    store_marked(ingest, TEXTS, "a")
    ingest({"x": "Not exported."}, "b", parse=False)
    altlexdb.export_all("a", "a")
    assert pl.read_parquet("a/corpora.parquet")["corpus"].to_list() == ["a"]
    altlexdb.drop("a")
    store_marked(ingest, ["[Heat] <causes> {thirst}."], "c")
    assert altlexdb.ingest_bundle("a").rows() == [("a", "added")]
    assert sorted(rows("select corpus, cause from causal_relations")) == [("a", "Dams"), ("a", "Rain"), ("c", "Heat")]
    assert "error" not in altlexdb.check()["severity"]

    altlexdb.drop("a")
    ingest({"x": "Something else."}, "a", parse=False)
    with pytest.raises(AltlexError, match="already has a corpus named 'a'"):
        altlexdb.ingest_bundle("a")


def test_a_damaged_bundle_is_refused(ingest, db):
    ingest({"x": "Text."}, parse=False)
    altlexdb.export_all("out")
    (db.parent / "out/documents.parquet").unlink()
    with pytest.raises(AltlexError, match=r"documents\.parquet is missing"):
        altlexdb.ingest_bundle("out")
    with pytest.raises(AltlexError, match="not written by"):
        altlexdb.ingest_bundle(".")


def test_a_backup_replaces_an_earlier_one_but_no_other_file(ingest, db):
    for names in (["x"], ["x", "y"]):
        ingest(dict.fromkeys(names, "Text."), parse=False)
        altlexdb.export_all("out")
        assert pl.read_parquet("out/documents.parquet")["name"].to_list() == names
    (db.parent / "out/notes.txt").write_text("mine")
    with pytest.raises(AltlexError, match="not empty"):
        altlexdb.export_all("out")
