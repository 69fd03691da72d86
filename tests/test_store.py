"""Opening, upgrading and looking after the file."""

import sqlite3
import subprocess
import sys

import duckdb
import pytest

import altlexdb
from altlexdb import AltlexError
from altlexdb.store import blank
from altlexdb.store.connection import reading, writing


def test_a_refresh_keeps_what_the_user_added(db, rows):
    with duckdb.connect(db) as con:
        con.execute(
            """
            create table mine as select 1 as a;
            create view my_view as select count(*) from causal_relations;
            create view retired as select 1;
            drop view causal_edges;
            create table causal_edges as select 'my own' as a;
            update altlexdb_store
            set sql_digest = 'old', views = list_append(list_filter(views, lambda v: v <> 'causal_edges'), 'retired');
            """
        )
    assert rows("from mine, my_view, user_causal_edges") == [(1, 0, "my own")]
    assert rows("from causal_edges") == []
    assert rows("from duckdb_views() where view_name = 'retired'") == []


def test_files_that_must_not_be_touched(db, tmp_path):
    with duckdb.connect(tmp_path / "other.duckdb") as con:
        con.execute("create table documents (a int)")
    sqlite3.connect(tmp_path / "lite.db").executescript("create table t (a)").connection.close()
    (tmp_path / "table.csv").write_text("a,b\n1,2\n")
    altlexdb.sql("update altlexdb_store set format_version = 999", write=True)
    for name, message in [
        ("other.duckdb", "not an altlexdb store"),
        ("lite.db", "not an altlexdb store"),
        ("table.csv", "not an altlexdb store"),
        ("corpus.duckdb", "newer altlexdb"),
    ]:
        before = (tmp_path / name).read_bytes()
        with pytest.raises(AltlexError, match=message), writing(name):
            pass
        assert (tmp_path / name).read_bytes() == before


def test_a_locked_file_gets_a_plain_message(db):
    holder = f"import duckdb; con = duckdb.connect({str(db)!r}); print(flush=True); input()"
    with subprocess.Popen([sys.executable, "-c", holder], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        with pytest.raises(AltlexError, match="is locked"), reading(wait=0.1):
            pass
        process.communicate(b"\n")


def test_reading_creates_nothing(cli, db):
    result = cli("sql", "from documents", "--db", "typo.duckdb")
    assert result.code == 1 and "no store here" in result.err
    assert not (db.parent / "typo.duckdb").exists()


def test_sql_writes_only_when_asked(cli, rows):
    assert "--write" in cli("sql", "create table t as select 1").err
    assert cli("sql", "create table t as select 1", "--write").code == 0
    assert cli("sql", "-- a = b\nfrom t", "--format", "csv").out == "1\n1\n"
    failed = cli("sql", "selec 1")
    assert failed.code == 1 and "selec" in failed.err and "Traceback" not in failed.err


def test_describe_gives_comments_and_lineage(db):
    described = {(name, kind): comment for name, kind, _, comment in altlexdb.describe("syntax").iter_rows()}
    assert described["lemma", "column"] == "Its dictionary form."
    assert {("tokens", "reads"), ("subtree_words", "read by")} <= described.keys()
    assert ("corpus", "column", "VARCHAR", "The corpus's name.") in altlexdb.describe("n_match(2)").rows()
    with pytest.raises(AltlexError, match="did you mean tokens"):
        altlexdb.describe("tokns")


def test_check_finds_damage(ingest, cli):
    ingest({"a": "Rain fell. We left."})
    assert cli("check").code == 0
    altlexdb.sql(
        "delete from sentences where position = 1; update tokens set end_char = 2 where text = 'Rain'", write=True
    )
    assert cli("check").code == 1
    assert altlexdb.check().select("problem", "count").rows() == [
        ("a token's offsets do not slice to its text", 1),
        ("rows of tokens refer to missing sentences", 3),
        ("sentences do not match their document's text", 1),
    ]


def test_drop_takes_one_corpus_and_guards_annotations(ingest, rows, db):
    ingest({"a": "Rain fell."}, "kept")
    (db.parent / "l.tsv").write_text("It rained\tso\twe left\t2\n")
    altlexdb.ingest_altlex("l.tsv", "o'clock; --")
    with pytest.raises(AltlexError, match="1 connective_labels"):
        altlexdb.drop("o'clock; --")
    assert altlexdb.drop("o'clock; --", yes=True)["documents"].item() == 1
    assert rows("select (select count(*) from tokens), (select count(*) from connective_labels)") == [(3, 0)]
    with pytest.raises(AltlexError, match="the store has: kept"):
        altlexdb.drop("o'clock; --")


def test_new_stores_are_whole_whatever_was_left_behind(tmp_path, monkeypatch):
    monkeypatch.setattr(blank, "cache_folder", lambda: tmp_path)
    first, second = tmp_path / "first.duckdb", tmp_path / "second.duckdb"
    with writing(first, transaction=False) as con:
        con.execute("pragma disable_checkpoint_on_shutdown; insert into corpora values ('deleted with its file')")
    first.unlink()
    (cached,) = tmp_path.glob("blank-*")
    cached.write_bytes(cached.read_bytes()[:999])
    assert (tmp_path / "first.duckdb.wal").exists()
    for path in (first, second):
        assert altlexdb.sql("select count(*) from corpora", write=True, db=path).item() == 0
    query = "select tags['storage_version'] from duckdb_databases() where database_name = 'second'"
    assert altlexdb.sql(query, db=second).item().startswith("v1.5")
