"""The workers' page, in headless Chromium. Set SCREENSHOTS to a folder to keep pictures of it."""

import os
from pathlib import Path
from urllib.parse import quote, urlsplit

import pytest
from crowd_workers import add_experts, add_predictions, served

import altlexdb

pytestmark = pytest.mark.extra

TEXTS = {
    "Smoking": "Smoking 🚬 is the burning of tobacco.\r\nIt brings heart disease and lung cancer, and slows healing.",
    "Salt <img src=x onerror=alert(1)>": "<script>alert(2)</script> &amp; 👩‍⚕️ 𠮷\r\n\r\n  Salt and heart disease.",
    "Walking": "Walking is a gentle exercise that few people find hard.",
}
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}

# Where a phrase of the text begins and ends on the screen.
LOCATE = """phrase => {
    const text = document.getElementById("text");
    const box = units => {
        const nodes = document.createTreeWalker(text, NodeFilter.SHOW_TEXT);
        while (nodes.nextNode() && units >= nodes.currentNode.length) units -= nodes.currentNode.length;
        const range = new Range();
        range.setStart(nodes.currentNode, units);
        range.setEnd(nodes.currentNode, units + 1);
        return range.getBoundingClientRect();
    };
    const start = text.textContent.indexOf(phrase);
    const [first, last] = [box(start), box(start + phrase.length - 1)];
    return [first.left + 1, first.top + first.height / 2, last.right - 1, last.top + last.height / 2];
}"""


@pytest.fixture
def visit(browser):
    """visit(site, query) opens the page in a new profile. Script errors, dialogs and outside requests fail the test."""
    faults, profiles = [], []

    def visit(site, query, **device):
        profiles.append(browser.new_context(**device or {"viewport": {"width": 900, "height": 560}}))
        page = profiles[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("dialog", faults.append)
        page.on("request", lambda request: request.url.startswith(site.address) or faults.append(request.url))
        page.goto(f"{site.address}?{query}")
        return page

    yield visit
    for profile in profiles:
        profile.close()
    assert not faults


@pytest.fixture
def study(ingest):
    ingest(TEXTS, parse=False)
    add_experts(TEXTS, ["Smoking"])
    altlexdb.create_campaign("study", "c")


def drag(page, phrase, backwards=False):
    x1, y1, x2, y2 = page.evaluate(LOCATE, phrase)
    start, end = ((x2, y2), (x1, y1)) if backwards else ((x1, y1), (x2, y2))
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=3)
    page.mouse.up()


def tasks(page, count):
    """Yield the text of each task as it comes up."""
    for number in range(1, count + 1):
        page.locator("#count", has_text=str(number)).wait_for()
        yield page.text_content("#text")


def marks(page):
    return page.locator("#marks span").all_text_contents()


def code(page):
    page.wait_for_selector("#finished")
    return page.text_content("#code")


def picture(page, name):
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=Path(folder, f"{name}.png"))


def stored(rows, worker):
    altlexdb.campaign_status("study")
    query = "select document, start_char, end_char, accepted from span_annotations where worker = ? order by all"
    return rows(query, worker)


def span(name, phrase, accepted=True, texts=TEXTS):
    return name, texts[name].index(phrase), texts[name].index(phrase) + len(phrase), accepted


def test_a_careful_and_a_careless_worker(study, visit, rows):
    smoking, salt, _ = TEXTS
    sly = "<b onmouseover=alert(3)>'"
    with served() as site:
        page = visit(site, "PROLIFIC_PID=careful&STUDY_ID=1&SESSION_ID=s1")
        for text in tasks(page, 3):
            assert page.is_disabled("#next")
            if text == TEXTS[smoking]:
                drag(page, "heart disease and lung cancer")
                drag(page, " heart disease ", backwards=True)
                drag(page, "tobacco")
                page.click("#undo")
                drag(page, "healing")
                page.get_by_label("Remove “healing”").click()
                assert marks(page) == ["heart disease", "heart disease and lung cancer"]
                picture(page, "desktop")
            elif text == TEXTS[salt]:
                assert salt in page.inner_text("#question")
                drag(page, "𠮷\r\n\r\n  Salt")
                drag(page, "heart disease")
            else:
                page.click("#nothing")
            page.click("#next")
        good = code(page)
        page.reload()
        assert code(page) == good

        page = visit(site, f"workerId={quote(sly)}&assignmentId=a1&hitId=h")
        for text in tasks(page, 3):
            drag(page, "burning") if text == TEXTS[smoking] else page.click("#nothing")
            page.click("#next")
        bad = code(page)
        picture(page, "finished")
    assert stored(rows, "careful") == [
        span(salt, "𠮷\r\n\r\n  Salt"),
        span(salt, "heart disease"),
        span(smoking, "heart disease"),
        span(smoking, "heart disease and lung cancer"),
    ]
    assert stored(rows, sly) == [span(smoking, "burning", False)]
    assert rows("select count(*) from assignments where source = 'crowd'") == [(6,)]
    Path("results.csv").write_text(f"worker,code\ncareful,{good}\n{sly},{bad}\n")
    graded = altlexdb.grade_campaign("study", "results.csv").select("decision", "score").rows()
    assert graded == [("approve", pytest.approx(2 * 13 / (13 + 29))), ("reject", 0)]


def test_a_preview_takes_nothing_and_an_outage_loses_nothing(study, visit, rows):
    with served() as site:
        preview = visit(site, "assignmentId=ASSIGNMENT_ID_NOT_AVAILABLE&hitId=h")
        assert "preview" in preview.wait_for_selector("#notice").inner_text()
        page = visit(site, "PROLIFIC_PID={{%PROLIFIC_PID%}}")
        page.fill("#worker", "typed")
        assert altlexdb.campaign_status("study")["open_sets"][0] == 0
        page.keyboard.press("Enter")
        first = next(tasks(page, 3))
        with page.expect_response("**/api/save"):
            page.keyboard.press("ArrowRight")
            page.keyboard.press("Enter")
        # The link alone brings the draft to another browser.
        other = visit(site, urlsplit(page.url).query)
        assert next(tasks(other, 3)) == first and marks(other) == marks(page) != []
    phrase = "exercise" if "Walking" in first else "disease"
    drag(page, phrase)
    page.wait_for_selector("#connection")
    address = page.url
    page.goto("about:blank")
    port = urlsplit(site.address).port
    with served(port=port):
        page.goto(address)
        assert next(tasks(page, 3)) == first and marks(page)[1] == phrase
    for key in ["Control+Enter", "n"] * 2 + ["Control+Enter"]:
        page.keyboard.press(key)
    page.wait_for_selector("#connection")
    with served(port=port):
        assert code(page)
    assert len(stored(rows, "typed")) == 2


def test_japanese_by_keyboard_and_on_a_phone(ingest, visit, rows):
    texts = {"夜盲症": "夜盲症😀は、暗い場所での視力低下を引き起こす。\r\nビタミンAの欠乏が原因となる。"}
    ingest(texts, parse=False, language="ja")
    altlexdb.create_campaign("study", "c", "PRO")
    with served() as site:
        page = visit(site, "worker=keys")
        next(tasks(page, 1))
        assert page.inner_text("#question").startswith("「夜盲症」が")
        undone = ["ArrowRight", "ArrowDown", "Enter", "Control+z", "ArrowUp"]
        for key in [*undone, "c", *["ArrowRight"] * 12, *["Shift+ArrowRight"] * 3, "Enter", "Control+Enter"]:
            page.keyboard.press(key)
        assert code(page)

        page = visit(site, "worker=phone", **PHONE)
        next(tasks(page, 1))
        # A phone's selection handles belong to its system, so the selection is set as they would leave it.
        page.evaluate(
            "const t = document.getElementById('text').firstChild; getSelection().setBaseAndExtent(t, 7, t, 17)"
        )
        page.tap("#mark")
        picture(page, "phone")
        page.tap("#next")
        assert code(page)
    assert stored(rows, "keys") == [span("夜盲症", "視力低下", texts=texts)]
    assert stored(rows, "phone") == [span("夜盲症", "暗い場所での視力低下", texts=texts)]


def test_the_quiz_leads_on_to_the_connectives(ingest, visit, rows):
    add_predictions(ingest, causal=1, other=1)
    Path("quiz.csv").write_text("sentence,answer\n🌧 Rain [led to] floods.,result\n", "utf-8")
    altlexdb.create_campaign("study", "c", kind="connectives", quiz="quiz.csv")
    with served() as site:
        page = visit(site, "worker=w", **PHONE)
        assert page.inner_text("mark") == "led to"
        page.tap("text=Result: the effect follows them >> nth=-1")
        picture(page, "connective")
        page.tap("#next")
        page.wait_for_selector("text=Task 1 of 2")
        for _ in range(2):
            page.keyboard.press("2" if page.inner_text("mark") == "because" else "1")
            page.keyboard.press("Enter")
        assert code(page)
        site.drain()
    assert rows("select item, label from judgments order by all") == [("d0:27-34", "reason"), ("d1:27-30", "none")]
