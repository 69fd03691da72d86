"""Whole-corpus export and import."""

import polars as pl
import pytest
from relation_cases import store_marked
from store_rows import view_rows

import altlexdb
from altlexdb import AltlexError

TEXTS = ["[Rain] <causes> {floods}.", "[Dams] <prevent> {floods}. They cost money."]


@pytest.fixture
def filled(ingest, db):
    store_marked(ingest, TEXTS, "it's [c]")
    (db.parent / "pairs.tsv").write_text("We left because of rain .\tWe left due to rain .\n")
    altlexdb.ingest_pairs("pairs.tsv", "pairs", tokenized=True)
    altlexdb.mine("pairs")
    altlexdb.sql("insert into polarity_rules (pattern) values ('cause X')", write=True)


def test_every_view_survives_the_round_trip(filled, cli, db, empty_store):
    assert cli("export", "--all", "back [up]").code == 0
    (db.parent / "new.duckdb").write_bytes(empty_store.read_bytes())
    for _ in range(2):
        assert cli("ingest", "back [up]", "--db", "new.duckdb").code == 0
    before = view_rows(db)
    assert before["causal_edges"] and before["distant_labels"]
    assert view_rows("new.duckdb") == before
    assert pl.read_parquet("back [up]/views/causal_relations.parquet", glob=False).height == 2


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
