"""Rehearse a crowd campaign: define it, serve it, grade the codes, and infer the consensus.

python examples/run_campaign.py

Writes campaign.duckdb, results.csv and graded.csv. The articles are the model-written sample. Scripts stand in
for the workers; in a real campaign, people open the server's address from your crowdsourcing service.
"""

import json
import re
import subprocess
import sys
from urllib.request import Request, urlopen

import polars as pl

import altlexdb
from altlexdb.locations import SAMPLE

DB = "campaign.duckdb"
WORKERS = {"careful-1": True, "careless": False, "careful-2": True, "careful-3": True}

altlexdb.ingest_text(SAMPLE / "crowd/documents.jsonl", "articles", parse=False, db=DB)
# Documents with reference answers become the hidden test questions. Two are enough here.
answers = pl.read_csv(SAMPLE / "crowd/expert_spans.csv").filter(label="PRO")
answers.filter(pl.col("document").is_in(["drought", "flood"])).write_csv("tests.csv")
altlexdb.ingest_spans("tests.csv", "articles", expert=True, db=DB)
altlexdb.create_campaign("effects", "articles", ["PRO"], workers=3, set_size=11, db=DB)

documents = altlexdb.sql("select name as document, text from documents", db=DB)
known = answers.join(documents, on="document")


def post(url, **message):
    with urlopen(Request(url, json.dumps(message).encode(), {"Content-Type": "application/json"})) as reply:
        return json.load(reply)


def work(address, worker, is_careful):
    """Do one set of tasks, as the page would, and return its completion code."""
    opened = post(f"{address}api/start", worker=worker, session="rehearsal")
    if opened["state"] != "open":
        return opened.get("code")
    marks = [known.filter(text=task["text"]).select("start", "end").rows() for task in opened["tasks"]]
    answered = [{"spans": spans if is_careful else [(0, 1)]} for spans in marks]
    return post(f"{address}api/submit", token=opened["token"], answers=answered)["code"]


command = [sys.executable, "-m", "altlexdb", "crowd", "serve", "effects", "--port", "0", "--db", DB]
with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as server:
    try:
        address = next(found[0] for line in server.stderr if (found := re.search(r"http://\S+/", line)))
        codes = [work(address, worker, is_careful) for worker, is_careful in WORKERS.items()]
    finally:
        server.terminate()
        server.communicate()

# The crowdsourcing service gives you a file like this one, with the code that each worker pasted.
pl.DataFrame({"worker": list(WORKERS), "code": codes}).write_csv("results.csv")
print(altlexdb.grade_campaign("effects", "results.csv", output="graded.csv", db=DB))
print(altlexdb.campaign_status("effects", db=DB))

altlexdb.aggregate("articles", db=DB)
print(altlexdb.sql("select document, text, confidence from consensus_spans order by document, start_char", db=DB))
