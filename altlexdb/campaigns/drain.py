"""Move graded sets from the inbox into the store, each exactly once.

A set's id enters the store in the same transaction as its answers, and the inbox is told afterwards.
After a crash between the two the set is offered again, and its id turns it away.
"""

from sqlite3 import Row

import polars as pl

from altlexdb.campaigns.grading import record_grades, score_sets, ungraded_tests
from altlexdb.campaigns.inbox import Inbox, opened, transaction
from altlexdb.campaigns.settings import Campaign, find_campaign, require_campaign
from altlexdb.crowd.annotations import store_judgments, store_spans
from altlexdb.errors import AltlexError
from altlexdb.store.connection import Connection, Database, database_path, reading, writing
from altlexdb.store.rows import registered, scalar

_WAITING = """
select
    set_id, worker, session, label, is_quiz, score, state = 'passed', code, started_at, touched_at,
    position, task, is_test, counted,
    json_extract(answers, '$[' || position || '].spans'),
    json_extract(answers, '$[' || position || '].choice')
from sets join slots using (set_id)
where state in ('passed', 'failed') and drained = 0
"""
_COLUMNS = {
    "set_id": pl.String,
    "worker": pl.String,
    "session": pl.String,
    "label": pl.String,
    "is_quiz": pl.Int8,
    "score": pl.Float64,
    "passed": pl.Int8,
    "code": pl.String,
    "started_at": pl.Float64,
    "submitted_at": pl.Float64,
    "position": pl.Int32,
    "task": pl.Int32,
    "is_test": pl.Int8,
    "counted": pl.Int8,
    "marks": pl.String,
    "choice": pl.String,
}

# An answer does not count twice if another campaign has meanwhile had it from the same worker.
_ARRIVED = """
create or replace temp table arrived as
select
    waiting.* replace (
        marks::json::integer[][] as marks,
        passed::boolean as passed,
        counted and not exists (
            from assignments as earlier
            where earlier.document_id = tasks.document_id and earlier.source = 'crowd'
                and earlier.worker = waiting.worker and coalesce(earlier.label, waiting.label) = waiting.label
        ) as counted
    ),
    document_id,
    tasks.task is null as is_orphan
from waiting
anti join campaign_sets using (set_id)
left join (from campaign_tasks where campaign = ?) as tasks using (task)
"""
_SETS = """
insert into campaign_sets by name
select distinct on (set_id)
    ? as campaign, set_id, worker, session, label, is_quiz, score, passed, code,
    make_timestamp((started_at * 1e6)::bigint) as started_at,
    make_timestamp((submitted_at * 1e6)::bigint) as submitted_at
from arrived
"""
_ANSWERS = """
insert into campaign_answers by name
select set_id, position, task, is_test, counted and not is_orphan as counted, marks, choice from arrived
"""


class CampaignGone(AltlexError):
    """The store no longer has the campaign that an inbox belongs to."""


def waiting_answers(inbox: Inbox) -> list[Row]:
    return inbox.execute(_WAITING).fetchall()


def store_answers(answers: list[Row], campaign: Campaign, db: Database) -> None:
    """Write whole sets to the store, leaving out those that it has."""
    waiting = pl.DataFrame(list(map(tuple, answers)), _COLUMNS, orient="row")
    if not database_path(db).exists():
        raise CampaignGone(f"{database_path(db)} has been moved or deleted")
    with writing(db) as con:
        require_same_campaign(con, campaign)
        with registered(con, waiting=waiting):
            con.execute(_ARRIVED, [campaign.campaign])
        con.execute(_SETS, [campaign.campaign])
        con.execute(_ANSWERS)
        if scalar(con, "select bool_or(counted) from arrived"):
            (_store_marks if campaign.kind == "spans" else _store_choices)(con, campaign)


def require_same_campaign(con: Connection, campaign: Campaign) -> None:
    stored = find_campaign(con, campaign.campaign)
    if stored is None or stored.inbox_key != campaign.inbox_key:
        raise CampaignGone(f"the campaign {campaign.campaign!r} was dropped or defined anew")


def mark_drained(inbox: Inbox, answers: list[Row]) -> None:
    inbox.executemany("update sets set drained = 1 where set_id = ?", {(answer["set_id"],) for answer in answers})


def catch_up(name: str, db: Database) -> Campaign:
    """Grade and store whatever the inbox holds, whether or not the server is up, and return the campaign."""
    with reading(db) as con:
        campaign = require_campaign(con, name)
    if not campaign.inbox_path(db).exists():
        return campaign
    with opened(campaign.inbox_path(db)) as inbox:
        if tests := ungraded_tests(inbox):
            scores = score_sets(tests)
            with transaction(inbox):
                record_grades(inbox, campaign, scores)
        if answers := waiting_answers(inbox):
            store_answers(answers, campaign, db)
            with transaction(inbox):
                mark_drained(inbox, answers)
    return campaign


def _store_marks(con: Connection, campaign: Campaign) -> None:
    counted = "from arrived where counted and not is_orphan"
    assignments = con.sql(f"select document_id, worker, label, passed as accepted {counted}").pl()
    spans = con.sql(
        f"""
        select document_id, worker, label, mark[1] as start_char, mark[2] as end_char
        from ({counted}), unnest(marks) as listed (mark)
        """
    ).pl()
    store_spans(con, spans, source="crowd", assignments=assignments)


def _store_choices(con: Connection, campaign: Campaign) -> None:
    judgments = con.sql(
        """
        select corpus, name as item, worker, choice as label, passed as accepted
        from arrived join documents using (document_id) where counted
        """
    ).pl()
    store_judgments(con, judgments, source="crowd")
    judged = "document_id in (select document_id from arrived where counted)"
    con.execute(f"delete from connective_labels where {judged}")
    con.execute(
        f"""
        insert into connective_labels by name
        select * exclude (campaign, votes) from campaign_connectives where campaign = ? and {judged}
        """,
        [campaign.campaign],
    )
