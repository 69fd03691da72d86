"""Score submitted sets, away from the store, with the macro that also measures agreement."""

import json
from functools import cache
from sqlite3 import Row

import duckdb

from altlexdb.campaigns.codes import new_code
from altlexdb.campaigns.inbox import Inbox
from altlexdb.campaigns.settings import Campaign
from altlexdb.store.definitions import definitions

_UNGRADED = """
select
    set_id, answer,
    json_extract(answers, '$[' || position || '].choice') as choice,
    json_extract(answers, '$[' || position || '].spans') as marks,
    expert_spans
from sets
left join (select set_id, position, task from slots where is_test) using (set_id)
left join tasks using (task)
where state = 'submitted'
"""

_SHAPE = [
    {
        "set_id": "varchar",
        "answer": "varchar",
        "choice": "varchar",
        "marks": "varchar",
        "expert_spans": "varchar",
    }
]
_EXPERT_SPANS = (
    "struct(worker varchar, start_char integer, end_char integer, "
    "fragments struct(start_char integer, end_char integer)[])[]"
)

# Each set stands in for a corpus, so that a worker meets only the experts of their own test question.
_SCORES = f"""
with tests as (select unnest(from_json($tests, '{json.dumps(_SHAPE)}'), recursive := true)),
span_tests as (select *, set_id as corpus, 0 as document_id, '' as label from tests where expert_spans is not null),
experts as (
    select corpus, document_id, label, 'expert' as source, unnest(span)
    from span_tests, unnest(expert_spans::json::{_EXPERT_SPANS}) as listed (span)
),
marked as (
    select
        corpus, document_id, label, 'crowd' as source, '' as worker, mark[1] as start_char, mark[2] as end_char,
        null::struct(start_char integer, end_char integer)[] as fragments
    from span_tests, unnest(list_append(marks::json::integer[][], null)) as listed (mark)
)
select corpus, sum(matched) / sum(units)
from span_scores('marked', 'experts')
where measure = 'character'
group by all
union all
select set_id, avg((choice = answer or (answer = 'causal' and choice <> 'none'))::integer)
from tests
where answer is not null
group by all
"""


def ungraded_tests(inbox: Inbox) -> list[Row]:
    """The test questions of the sets that await a grade. A set without any has one empty row."""
    return inbox.execute(_UNGRADED).fetchall()


def score_sets(tests: list[Row]) -> dict[str, float | None]:
    """Each set's score: character F1 against the experts, or the share of right choices."""
    with _scoring_database().cursor() as con:
        scores = con.execute(_SCORES, {"tests": json.dumps(list(map(dict, tests)))}).fetchall()
    return {test["set_id"]: None for test in tests} | dict(scores)


def record_grades(inbox: Inbox, campaign: Campaign, scores: dict[str, float | None]) -> None:
    """Pass or fail each set, and give a code to those that had to wait for their grade."""
    for set_id, score in scores.items():
        passed = score is None or score >= campaign.threshold
        is_quiz, code = inbox.execute("select is_quiz, code from sets where set_id = ?", [set_id]).fetchone()
        if code is None and not passed:
            code = new_code(inbox, campaign.passing_code)
        elif code is None and not is_quiz:
            code = campaign.passing_code
        inbox.execute(
            "update sets set state = ?, score = ?, code = ? where set_id = ? and state = 'submitted'",
            ["passed" if passed else "failed", score, code, set_id],
        )


@cache
def _scoring_database() -> duckdb.DuckDBPyConnection:
    """An empty database with span_scores and the macros under it, since the store may be locked."""
    needed = {"span_scores"}
    for definition in reversed(definitions().values()):
        if definition.name in needed:
            needed.update(definition.references)
    con = duckdb.connect(config={"threads": 1})
    for definition in definitions().values():
        if definition.name in needed:
            con.execute(definition.sql)
    return con
