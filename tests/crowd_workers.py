"""A small annotated corpus, a campaign server in a thread, and workers who talk to it."""

import asyncio
import csv
import http.client
import json
import threading
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import altlexdb
from altlexdb.campaigns.server import serving

ANSWER = "heart disease"


def add_experts(texts, names, labels=("PRO",), corpus="c"):
    """An expert marks ANSWER in the named documents."""
    with Path("expert.csv").open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["document", "worker", "label", "start", "end"])
        for name in names:
            start = texts[name].index(ANSWER)
            table.writerows([name, "expert", label, start, start + len(ANSWER)] for label in labels)
    altlexdb.ingest_spans("expert.csv", corpus, expert=True)


def add_corpus(ingest, documents=6, tests=2, labels=("PRO",)):
    texts = {f"d{i}": f"Habit {i} leads to {ANSWER} in later life." for i in range(documents)}
    ingest(texts, parse=False)
    if tests:
        add_experts(texts, list(texts)[:tests], labels)
    return texts


def add_predictions(ingest, causal, other):
    """Sentences in which a model found "because" causal and "but" not."""
    words = ["because"] * causal + ["but"] * other
    ingest({f"d{i}": f"We waited. Train {i} stopped {word} snow fell." for i, word in enumerate(words)})
    altlexdb.sql(
        """
        insert into candidates by name
        select sentence_id, 'm' as model, start_char, end_char, text as phrase,
            if(text = 'but', 0.1, 0.9) as probability
        from tokens where text in ('because', 'but')
        """,
        write=True,
    )


def careful(task):
    start = task["text"].index(ANSWER)
    return {"spans": [[start, start + len(ANSWER)]]}


def careless(task):
    return {"spans": [[0, 2]]}


class Site:
    def __init__(self, address):
        self.address = address

    def request(self, method, path, body=None, content_type="application/json"):
        connection = http.client.HTTPConnection(urlsplit(self.address).netloc, timeout=60)
        connection.request(method, path, body, {"Content-Type": content_type})
        response = connection.getresponse()
        body = response.read()
        connection.close()
        return response.status, body

    def call(self, name, **message):
        status, body = self.request("POST", f"/api/{name}", json.dumps(message))
        assert status == 200, body
        return json.loads(body)

    def start(self, worker, session="s", **more):
        return self.call("start", worker=worker, session=session, **more)

    def submit(self, opened, answer=careful):
        return self.call("submit", token=opened["token"], answers=[answer(task) for task in opened["tasks"]])

    def work(self, worker, answer=careful, session="s"):
        """Do one set, and give its code."""
        return self.submit(self.start(worker, session), answer)["code"]


@contextmanager
def served(name="study", port=0):
    """A server that does not drain by itself, so that tests decide when that happens."""
    loop = asyncio.new_event_loop()
    server = serving(name, "127.0.0.1", port, None)
    thread = threading.Thread(target=loop.run_forever)
    thread.start()

    def run(step):
        return asyncio.run_coroutine_threadsafe(step, loop).result()

    try:
        address, office = run(server.__aenter__())
        site = Site(address)
        site.drain = lambda: run(office.drain())
        try:
            yield site
        finally:
            run(server.__aexit__(None, None, None))
    finally:
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()
