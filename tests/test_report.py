import html
import json
import re
from pathlib import Path
from xml.etree import ElementTree

import duckdb
import polars as pl
import pytest
from crowd_workers import add_corpus, served
from relation_cases import store_marked

import altlexdb
from altlexdb import AltlexError
from altlexdb.reporting.contents import SECTIONS

ATTACK = "</script><!--<script><img src=x onerror=alert(1)>\"'{{7*7}}&amp;\u2028"
CORPUS = "it's $chosen {} " + ATTACK

# Whether the pointer would meet a bar, point or cell, and so whether one is really painted.
SHOWS_A_MARK = """chart => {
    chart.scrollIntoView({block: "center"});
    return [...chart.querySelectorAll(".role-mark > path")].some(mark => {
        const box = mark.getBoundingClientRect();
        return document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2)?.closest(".role-mark");
    });
}"""


def marks(markup):
    """Each highlighted stretch's tooltip and text."""
    found = re.findall(r'<mark [^>]*title="([^"]*)">(.*?)</mark>', markup, re.DOTALL)
    return [(html.unescape(title), html.unescape(text)) for title, text in found]


def chart_rows(page, chart):
    return json.loads(re.search(f'data-chart="{chart}"></div>\\s*<script[^>]*>(.*?)</script>', page)[1])


def add_spans(rows, corpus="c"):
    pl.DataFrame(rows, ["document", "worker", "label", "start", "end"], orient="row").write_csv("spans.csv")
    altlexdb.ingest_spans("spans.csv", corpus)


@pytest.fixture
def hostile(ingest):
    """Markup, and names that JavaScript objects already have, in every place where a user's text can be."""
    store_marked(ingest, {ATTACK: "🌧 [Constructor] <causes> {__proto__}."}, CORPUS)
    ingest({"b" + ATTACK: f"𠮷 {ATTACK} end"}, CORPUS, parse=False)
    labels = [ATTACK, "constructor", "__proto__", "PRO", "a\abell"]
    spans = [("b" + ATTACK, f"{worker}{ATTACK}", label, 2, 40) for label in labels for worker in range(3)]
    add_spans(spans, CORPUS)
    altlexdb.sql(
        "insert into evaluations (model, corpus, label, measure, f1) values ($1, $2, $1, 'exact', 0.5)",
        [ATTACK, CORPUS],
        write=True,
    )


def test_an_empty_store(cli):
    assert cli("report", "new folder/r.html").code == 0
    page = Path("new folder/r.html").read_text("utf-8")
    assert "nothing to chart yet" in page and "<script" not in page


def test_bad_destinations_and_corpora(db):
    for path, corpus, message in [(db, None, "database"), (".", None, "folder"), ("r.html", "x", "no corpus named")]:
        with pytest.raises(AltlexError, match=message):
            altlexdb.report(path, corpus)
    assert [path.name for path in db.parent.iterdir()] == [db.name]


def test_every_figure_has_sql_that_gives_its_rows(demo_store, tmp_path):
    figures = altlexdb.report(tmp_path / "r.html", db=demo_store)
    page = (tmp_path / "r.html").read_text("utf-8")
    assert set(figures["figure"]) == {"Corpora", *(f.title for section in SECTIONS for f in section.figures)}
    shown = [html.unescape(query) for query in re.findall("<pre><code>(.*?)</code>", page, re.DOTALL)]
    assert shown == figures["sql"].to_list()
    with duckdb.connect(demo_store, read_only=True) as con:
        assert [len(con.execute(query).fetchall()) for query in shown] == figures["rows"].to_list()
        verdicts = con.execute(
            "select is_short, has_content, left_sibling, right_sibling, no_auxiliary, no_name_or_punctuation "
            "from candidate_rules"
        ).fetchall()
    assert [(row["removed"], row["removed_by_it_alone"]) for row in chart_rows(page, "rules")] == [
        (sum(not v[rule] for v in verdicts), sum(not v[rule] and sum(v) == 5 for v in verdicts)) for rule in range(6)
    ]
    assert "closed <b>due to</b> a violent storm" in page


def test_one_corpus_shows_nothing_of_the_others(demo_store, tmp_path):
    figures = altlexdb.report(tmp_path / "r.html", "demo_pairs", db=demo_store)
    assert set(figures["section"]) == {"Overview", "Mined lexicon", "Models"}
    assert not re.search("demo_(crowd|articles)|(?i:cholera)", (tmp_path / "r.html").read_text("utf-8"))


def test_no_campaign_secret_is_shown(ingest, rows):
    add_corpus(ingest)
    altlexdb.create_campaign("study", "c", passing_code="OpenSesame")
    with served() as site:
        tokens = []
        for worker in ("ann", "bob"):
            opened = site.start(worker, f"session-of-{worker}")
            site.submit(opened)
            tokens.append(opened["token"])
        site.drain()
    assert "Worker quality" in altlexdb.report("r.html")["figure"]
    stored = rows("select code, session, set_id, inbox_key from campaign_sets join campaigns using (campaign)")
    assert len(stored) == 2
    page = Path("r.html").read_text("utf-8")
    assert not [secret for secret in ("OpenSesame", *tokens, *stored[0], *stored[1]) if secret in page]


def test_the_size_is_bounded(db):
    altlexdb.sql(
        """
        insert into corpora select format('c{:05}', range) || repeat('<', 150) from range(20000);
        insert into judgments (corpus, item, source, worker, label)
        select corpus, 'item', 'crowd', range || repeat('<', 500), (range % 2)::varchar
        from (from corpora order by corpus limit 18), range(40);
        """,
        write=True,
    )
    figures = altlexdb.report("r.html")
    page = Path("r.html").read_text("utf-8")
    assert len(page.encode()) < 10_000_000
    assert figures.filter(section="Crowd")["corpus"].n_unique() == 16
    assert "2 smaller corpora are left out" in page and "of the query's 20,000 rows are shown" in page


def test_relations_are_highlighted(ingest):
    store_marked(ingest, {"a": "🌧 [Rain] may <prevent> {fires} & smoke."})
    shown = altlexdb.highlight("from causal_relations")
    assert marks(shown._repr_html_()) == [("cause", "Rain"), ("connective", "prevent"), ("effect", "fires")]
    assert 'data-note="suppresses, hedged"' in shown.html and "&amp; smoke." in shown.html
    mixed = "from causal_relations union all select * replace ('promotes' as polarity) from causal_relations"
    assert 'data-note="partly suppresses, hedged"' in altlexdb.highlight(mixed).html
    assert marks(altlexdb.highlight(altlexdb.find('"&" []')).html) == [("match", "& smoke")]


def test_votes_shade_the_text(ingest):
    ingest({"a": "far " * 500 + "heavy acid rain", "b": "snow " * 500}, parse=False)
    add_spans([("a", "x", "L", 2000, 2015), ("a", "y", "L", 2006, 2015), ("a", "y", "M", 2011, 2015)])
    add_spans([("b", "x", "L", 0, 2499)])
    votes = altlexdb.sql("from character_votes order by document")
    markup = altlexdb.highlight(votes, limit=1).html
    assert marks(markup) == [("L: 1", "heavy "), ("L: 2", "acid "), ("L: 2, M: 1", "rain")]
    assert re.findall(r"--votes:([\d.]+)", markup) == ["0.5", "1.0", "1.0"]
    assert "[…] far far" in markup and "1 of 2 documents" in markup
    markup = altlexdb.highlight(votes.filter(document="b"), characters=9).html
    assert marks(markup) == [("L: 1", "snow snow…")] and "goes on" in markup
    assert "0 of 0 documents" in altlexdb.highlight(votes.clear()).html
    with pytest.raises(AltlexError, match="need these columns: end_char"):
        altlexdb.highlight(votes.drop("end_char"))
    with pytest.raises(AltlexError, match="no document named 'z'"):
        altlexdb.highlight(votes.with_columns(document=pl.lit("z")))


def test_corpus_text_stays_text(hostile, rows):
    for query in altlexdb.report("r.html")["sql"]:
        assert {row[0] for row in rows(query)} == {CORPUS}
    assert "<img" not in Path("r.html").read_text("utf-8").split('<script type="module">')[0]
    assert "<img" not in altlexdb.highlight("from character_votes").html


@pytest.fixture
def opened(browser, tmp_path):
    """opened(db) shows that store's report. Script errors, dialogs and requests fail the test."""
    profile, faults = browser.new_context(offline=True, viewport={"width": 1200, "height": 900}), []
    page, path = profile.new_page(), tmp_path / "r.html"
    page.set_default_timeout(120_000)
    page.on("pageerror", faults.append)
    page.on("dialog", faults.append)
    page.on("console", lambda message: message.type != "error" or faults.append(message.text))
    page.on("request", lambda request: request.url == path.as_uri() or faults.append(request.url))

    def opened(db):
        altlexdb.report(path, db=db)
        page.goto(path.as_uri())
        for tab in page.locator(".tabs button").all():
            tab.click()
        page.wait_for_function("[...document.querySelectorAll('.chart')].every(chart => chart.querySelector('svg'))")
        return page

    yield opened
    profile.close()
    assert not faults


def saved_texts(page, query):
    with page.expect_download() as download:
        page.locator(f'figure[data-query="{query}"]:visible .save').click()
    return set(ElementTree.parse(download.value.path()).getroot().itertext())


@pytest.mark.extra
def test_the_page_draws_every_chart_and_saves_one(opened, demo_store):
    page = opened(demo_store)
    for tab in page.locator(".tabs button").all():
        tab.click()
        for chart in tab.locator("xpath=ancestor::section").locator(".chart:visible").all():
            assert chart.evaluate(SHOWS_A_MARK), chart.get_attribute("data-chart")
    assert page.locator("#causal-relations .figures:visible").count() == 1
    assert {"PRO", "SUP_BY", "exact"} <= saved_texts(page, "agreement")
    page.locator('[data-query="agreement"] summary', has_text="SQL").click()
    assert "from span_agreement" in page.locator('[data-query="agreement"] pre').inner_text()
    page.set_viewport_size({"width": 360, "height": 740})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


@pytest.mark.extra
def test_hostile_text_is_drawn_as_text(opened, hostile, db):
    page = opened(db)
    for chart in page.locator(".chart").all():
        chart.locator(".role-mark > *").first.dispatch_event("pointermove")
    assert page.locator("img").count() == 0
    assert page.locator('[data-query="votes"] article p').text_content() == f"𠮷 {ATTACK} end"
    assert page.locator('[data-query="relations"] article mark').all_text_contents()[0] == "Constructor"
    assert {"constructor\u200b", "proto__"} <= saved_texts(page, "graph")
    assert {"constructor\u200b", "__proto__\u200b", "a bell"} <= saved_texts(page, "confusion")
