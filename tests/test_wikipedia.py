import bz2
import gzip
import random
from pathlib import Path
from xml.sax.saxutils import escape

import pytest

import altlexdb
from altlexdb import AltlexError
from altlexdb.ingestion import wikipedia
from altlexdb.readers import wikipedia_dump


def page(title, *revisions, ns=0, redirect=False):
    texts = "".join(f"<revision><text xml:space='preserve'>{escape(text)}</text></revision>" for text in revisions)
    head = f"<title>{escape(title)}</title><ns>{ns}</ns><id>1</id>" + '<redirect title="X" />' * redirect
    return f"<page>{head}{texts}</page>\n"


def dump(*pages, language="en", namespaces=""):
    root = f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" xml:lang="{language}">'
    return f"{root}<siteinfo><namespaces>{namespaces}</namespaces></siteinfo>\n{''.join(pages)}</mediawiki>\n".encode()


DUMP = dump(
    page("Rain", "'''Rain''' falls.\n== Effects ==\nIt causes [[flood]]s.[[Category:Weather|R]]"),
    page("Rainfall", "#REDIRECT [[Rain]]", redirect=True),
    page("Shower", "#redirect [[Rain]] moved"),
    page("Talk:Rain", "Hello.[[Category:Weather]]", ns=1),
    page("Q&A storm", "Old text.", "A storm blows.[[category: wind_storms]]"),
    page("Gale", "A gale howls.[[Category:Gales]]<!-- [[Category:Weather]] -->"),
    page("Category:Wind storms", "[[Category:Weather]]", ns=14),
    page("Category:Gales", "[[Category:Wind storms]]", ns=14),
    page("Category:Weather", "[[Category:Gales]]", ns=14),
)
ARTICLES = [("Rain", "Rain falls.\n\nIt causes floods."), ("Q&A storm", "A storm blows."), ("Gale", "A gale howls.")]


@pytest.fixture
def load(db, rows):
    def load(content=DUMP, name="dump.xml", corpus="w", **options):
        Path(name).write_bytes(content)
        altlexdb.ingest_wikipedia(name, corpus, parse=False, **options)
        return rows("select title, text from documents where corpus = ? order by document_id", corpus)

    return load


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("dump.xml", DUMP),
        ("it's [a] dümp.XML", b'\xef\xbb\xbf<?xml version="1.0"?>\n' + DUMP.replace(b"\n", b"\r\n")),
        ("dump.xml.gz", gzip.compress(DUMP)),
        ("dump.xml-p1p9.bz2", bz2.compress(DUMP)),
        ("multistream.xml.bz2", b"".join(bz2.compress(DUMP[i : i + 100]) for i in range(0, len(DUMP), 100))),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_articles_are_read_from_every_form(load, name, content):
    assert load(content, name) == ARTICLES


def test_chunks_and_workers_change_nothing_and_a_second_run_adds_nothing(load, monkeypatch):
    assert load() == ARTICLES
    monkeypatch.setattr(wikipedia_dump, "_CHUNK_BYTES", 200)
    monkeypatch.setattr(wikipedia, "_TASK_BYTES", 1)
    assert load() == ARTICLES


@pytest.mark.parametrize(
    ("options", "titles"),
    [
        ({"titles": ["rain", "Q&A_storm", "Absent"]}, ["Rain", "Q&A storm"]),
        ({"categories": "Weather"}, ["Rain"]),
        ({"categories": ["Category:weather"], "depth": 1}, ["Rain", "Q&A storm"]),
        ({"categories": ["Weather"], "depth": 99}, ["Rain", "Q&A storm", "Gale"]),
        ({"categories": ["Wind storms"], "depth": 1, "titles": ["Rain", "Gale"]}, ["Gale"]),
    ],
)
def test_filters(load, options, titles):
    assert [title for title, _ in load(**options)] == titles


def test_command_keeps_leads_of_another_corpus_titles(cli, ingest, rows):
    ingest({"Rain": "It rains.", "Gale": "It blows."}, "simple", parse=False)
    Path("dump.xml").write_bytes(DUMP)
    Path("titles.txt").write_bytes(b"\xef\xbb\xbfRain\r\n\r\nQ&A storm\r\n")
    options = ["--lead-only", "--titles-from", "simple", "--titles", "titles.txt"]
    assert cli("ingest", "wikipedia", "dump.xml", "--corpus", "w", *options).code == 0
    assert rows("select s.text from sentences s join documents using (document_id) where corpus = 'w'") == [
        ("Rain falls.",)
    ]


def test_japanese_dump_records_its_language_and_uses_its_namespaces(load, rows):
    content = dump(
        page("雨", "[[ファイル:雨.jpg|thumb|雨の日]]'''雨'''が降る。[[カテゴリ:気象]]"),
        page("川", "川が流れる。"),
        language="ja",
        namespaces='<namespace key="6">ファイル</namespace><namespace key="14">カテゴリ</namespace>',
    )
    assert load(content, categories=["カテゴリ:気象"]) == [("雨", "雨が降る。")]
    assert rows("select language from documents") == [("ja",)]


def test_cut_short_dump_keeps_whole_articles_and_fails(cli, rows):
    Path("cut.xml").write_bytes(DUMP[: DUMP.index(b"gale howls")])
    result = cli("ingest", "wikipedia", "cut.xml", "--corpus", "w", "--no-parse")
    assert result.code == 1
    assert "cut.xml, line 9: the dump is cut short" in result.err
    assert rows("select title, text from documents order by document_id") == ARTICLES[:2]


def test_cut_short_bzip2_keeps_every_article_of_its_whole_blocks(load, rows):
    letters = random.Random(0)
    content = dump(*(page(f"T{i}", "".join(letters.choices("abcdefgh", k=1000))) for i in range(400)))
    packed = bz2.compress(content, 1)[:-20_000]
    decoder = bz2.BZ2Decompressor()
    whole = (decoder.decompress(packed) + decoder.decompress(b"")).count(b"</page>")
    with pytest.raises(AltlexError, match="cut short"):
        load(packed, "cut.xml.bz2")
    assert 200 < whole < 400
    assert rows("select count(*) from documents") == [(whole,)]


def test_bad_pages_are_named_and_the_others_kept(load, rows):
    broken = page("Broken", "a").replace(">a<", ">a & b<")
    content = dump(page("Deep", "{{a|" * 500), broken, page("Open", "a").replace("</page>", ""), page("Good", "Fine."))
    with pytest.raises(AltlexError) as error:
        load(content)
    assert "line 2: skipped 'Deep': templates and links nest over 30 deep" in str(error.value)
    assert "line 3: skipped 'Broken': its XML is broken" in str(error.value)
    assert "line 4: a page lacks its end" in str(error.value)
    assert rows("select title from documents") == [("Good",)]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (b"<html><page>x</page></html>", {}, "line 1: this is not a MediaWiki XML dump"),
        (b"", {}, "it is empty"),
        (DUMP.decode().encode("utf-16"), {}, "not UTF-8"),
        (DUMP, {"name": "dump.xml.bz2"}, "not a bzip2 file"),
        (DUMP, {"titles": ["Absent"]}, "no article"),
        (DUMP, {"titles_from": "absent"}, "no corpus named 'absent'"),
        (DUMP, {"depth": 2}, "needs a category"),
    ],
    ids=range(7),
)
def test_bad_input_stores_nothing(load, rows, content, options, message):
    with pytest.raises(AltlexError, match=message):
        load(content, **options)
    assert rows("from corpora") == []


def test_oversized_page_is_refused(load, monkeypatch):
    monkeypatch.setattr(wikipedia_dump, "MAX_PAGE_BYTES", 1000)
    monkeypatch.setattr(wikipedia_dump, "_CHUNK_BYTES", 500)
    with pytest.raises(AltlexError, match=r"(?s)over the limit.*1 whole articles"):
        load(dump(page("Good", "Fine."), page("Huge", "word " * 1000)))
