"""The demo, and the documents and examples that build on it."""

import re
import runpy
import shlex
import shutil
import sys
from pathlib import Path

import duckdb
import polars as pl
import pytest

import altlexdb

ROOT = Path(__file__).parents[1]


def blocks(page, language):
    return re.findall(f"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL)


def sizes(store):
    with duckdb.connect(store, read_only=True) as con:
        tables = [name for (name,) in con.execute("select table_name from duckdb_tables()").fetchall()]
        return {table: con.execute(f"select count(*) from {table}").fetchall() for table in tables}


def test_the_sample_shows_each_kind_of_relation(demo_store):
    found = altlexdb.sql("select cause, effect, polarity, negated, hedged from causal_relations", db=demo_store).rows()
    assert {
        ("Vaccination", "cholera", "suppresses", False, False),
        ("Bad air", "cholera", "promotes", True, False),
        ("Drought", "wildfires", "promotes", False, True),
    } <= set(found)


def test_a_second_run_adds_nothing_and_its_suggestions_work(demo_store, db, cli):
    shutil.copy(demo_store, db)
    printed = cli("demo")
    assert printed.code == 0 and "(no rows)" not in printed.out
    assert "irrigation > crop failure > food price > inflation" in printed.out
    assert sizes(db) == sizes(demo_store)
    suggestions = re.findall(r"  altlexdb (?!detect)(.*)", printed.out)
    assert len(suggestions) == 4
    for suggestion in suggestions:
        answer = cli(*shlex.split(suggestion))
        assert answer.code == 0 and "(no rows)" not in answer.out


def test_a_users_corpora_are_left_alone(demo_store, db, ingest, cli, monkeypatch):
    ingest({"drought": "My own text."}, "demo_articles", parse=False)
    ingest({"a": "More of it."}, "mine", parse=False)
    before = sizes(db)
    assert "holds text that is not the sample's" in cli("demo").err
    monkeypatch.delenv("ALTLEXDB_DB")
    shutil.copy(demo_store, "demo.duckdb")
    assert set(altlexdb.demo()["store"]) == {"demo.duckdb"}
    assert sizes(db) == before


def test_every_recipe_gives_rows(demo_store):
    recipes = blocks("cookbook.md", "sql")
    assert len(recipes) >= 20
    with duckdb.connect(demo_store, read_only=True) as con:
        assert [query for query in recipes if not con.execute(query).fetchall()] == []


@pytest.mark.parametrize("page", ["find.md", "report.md"])
def test_the_pages_examples_run(page, demo_store, db, cli):
    shutil.copy(demo_store, db)
    for line in "".join(blocks(page, "sh")).splitlines():
        answer = cli(*shlex.split(line)[1:])
        assert answer.code == 0 and "(no rows)" not in answer.out, line
    exec("\n".join(blocks(page, "python")), {})


@pytest.fixture
def example(db, monkeypatch):
    """example(name, store) runs a script, which finds an empty store waiting, since making one takes a second."""

    def example(name, store):
        db.rename(store)
        monkeypatch.setattr(sys, "argv", [name])
        runpy.run_path(str(ROOT / "examples" / name), run_name="__main__")

    return example


def test_mining_a_lexicon(example):
    example("mine_lexicon.py", "lexicon.duckdb")
    seeded = dict(pl.read_csv("lexicon.csv").select("phrase", "is_seed").rows())
    assert seeded["due to"] and not seeded["owing to"]


def test_building_a_graph(example):
    import networkx

    example("build_graph.py", "graph.duckdb")
    assert networkx.has_path(networkx.read_graphml("graph.graphml"), "drought", "crop failure")
    assert "The causal graph" in Path("graph.html").read_text("utf-8")


def test_running_a_campaign(example):
    example("run_campaign.py", "campaign.duckdb")
    assert pl.read_csv("graded.csv").filter(pl.col("Approve").is_null())["worker"].to_list() == ["careless"]
    assert "stomach ulcers" in altlexdb.sql("from consensus_spans", db="campaign.duckdb")["text"]
