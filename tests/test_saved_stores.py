"""Stores that earlier versions wrote open whole, and one with every kind of data survives a bundle."""

import lzma
from collections import Counter
from pathlib import Path

import duckdb
import polars as pl
import pytest
from store_rows import view_rows

import altlexdb
from altlexdb.store.quoting import identifier
from altlexdb.store.versions import package_state

STORES = Path(__file__).with_name("stores")
CURRENT = STORES / f"format-{package_state().format_version}.duckdb.xz"
COLUMNS = "select table_name, column_name, data_type from duckdb_columns() semi join duckdb_tables() using (table_oid)"


def unpack(saved, path):
    path.write_bytes(lzma.decompress(saved.read_bytes()))
    return path


def test_the_current_format_is_saved(db, tmp_path):
    advice = "the schema has changed: run python tests/stores/make.py"
    assert CURRENT.exists(), advice
    with duckdb.connect(unpack(CURRENT, tmp_path / "saved.duckdb")) as con:
        assert set(con.sql(COLUMNS).fetchall()) == set(altlexdb.sql(COLUMNS).rows()), advice


@pytest.mark.parametrize("saved", sorted(STORES.glob("*.xz")), ids=lambda path: path.name)
def test_a_saved_store_opens_whole(db, saved):
    with duckdb.connect(unpack(saved, db)) as con:
        tables = con.sql("select table_name from duckdb_tables() where table_name <> 'altlexdb_store'").fetchall()
        before = {table: (con.table(table).columns, con.table(table).fetchall()) for (table,) in tables}
        # Even the newest store goes through the refresh that a later release would give it.
        con.execute("update altlexdb_store set sql_digest = ''")
    assert "error" not in altlexdb.check()["severity"]
    with duckdb.connect(db, read_only=True) as con:
        for table, (columns, rows) in before.items():
            assert not Counter(map(repr, rows)) - Counter(
                map(repr, con.table(table).select(*map(identifier, columns)).fetchall())
            ), table
        for view in ("my_view", "causal_edges", "aligned_passages", "distant_labels", "consensus_spans"):
            assert con.sql(f"from {view} limit 1").fetchall(), view


def test_a_bundle_gives_the_same_rows_in_every_view(cli, db, tmp_path):
    source = unpack(CURRENT, tmp_path / "saved.duckdb")
    altlexdb.sql("drop view my_view; insert into polarity_rules (pattern) values ('heavy X')", write=True, db=source)
    assert cli("export", "--all", "back [up]", "--db", source).code == 0
    # Ids that are already used make the bundle's ids shift.
    ids = ["document_id", "sentence_id", "pair_id", "relation_id"]
    altlexdb.sql("insert into id_counters select unnest(?), 900", [ids], write=True)
    for _ in range(2):
        assert cli("ingest", "back [up]").code == 0
    expected = view_rows(source)
    assert view_rows(db) == expected
    assert pl.read_parquet("back [up]/views/causal_relations.parquet", glob=False).height == len(
        expected["causal_relations"]
    )
