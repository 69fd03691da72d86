import json
import shutil
from types import SimpleNamespace

import pytest
from hypothesis import settings

import altlexdb
from altlexdb.commands import main
from altlexdb.store.connection import writing

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def empty_store(tmp_path_factory):
    path = tmp_path_factory.mktemp("template") / "corpus.duckdb"
    with writing(path):
        pass
    return path


@pytest.fixture(scope="session")
def demo_store(empty_store, tmp_path_factory):
    """What `altlexdb demo` makes. Copy it before writing."""
    path = shutil.copy(empty_store, tmp_path_factory.mktemp("demo") / "demo.duckdb")
    altlexdb.demo(db=path)
    return path


@pytest.fixture
def db(empty_store, tmp_path, monkeypatch):
    """An empty store that is the default one, in a scratch folder that is the working one."""
    path = tmp_path / "corpus.duckdb"
    shutil.copy(empty_store, path)
    monkeypatch.setenv("ALTLEXDB_DB", str(path))
    monkeypatch.chdir(tmp_path)
    return path


@pytest.fixture
def rows(db):
    """rows(query) gives the query's rows as tuples."""
    return lambda query, *parameters: altlexdb.sql(query, list(parameters) or None).rows()


@pytest.fixture
def ingest(db):
    """ingest({name: text}) adds documents to a corpus."""

    def ingest(texts, corpus="c", **options):
        path = db.parent / "ingested.jsonl"
        path.write_text("".join(json.dumps({"name": name, "text": text}) + "\n" for name, text in texts.items()))
        return altlexdb.ingest_text(path, corpus, **options)

    return ingest


@pytest.fixture
def cli(db, capfd):
    """cli(*arguments) runs a command in this process, and gives its code, out and err."""

    def cli(*arguments):
        capfd.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        out, err = capfd.readouterr()
        return SimpleNamespace(code=stop.value.code, out=out, err=err)

    return cli


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    assert program, "these tests need Chromium on the PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu", "--disable-quic"])
