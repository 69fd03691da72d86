"""Define a campaign, change it, and remove it."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import Literal

import polars as pl

from altlexdb.campaigns.connective_tasks import add_connective_tasks, read_quiz
from altlexdb.campaigns.drain import catch_up
from altlexdb.campaigns.inbox import count_sets, remove_inbox
from altlexdb.campaigns.settings import Campaign, find_campaign, require_campaign
from altlexdb.campaigns.span_tasks import add_span_tasks, choose_labels, warn_of_untested_labels
from altlexdb.campaigns.wording import CONNECTIVE, INSTRUCTIONS, default_question, label_key
from altlexdb.errors import AltlexError
from altlexdb.progress import log
from altlexdb.readers.files import StrPath
from altlexdb.store.connection import Connection, Database, reading, writing
from altlexdb.store.quoting import literal
from altlexdb.store.references import delete_rows, human_rows
from altlexdb.store.rows import insert, require_corpus, scalar

# Changing any other setting would treat later workers differently from earlier ones.
_CHANGEABLE = {"instructions", "workers", "idle_minutes", "language"}

_SUMMARY = """
select
    campaign, label, question,
    count_if(role = 'work')::bigint as tasks,
    count_if(is_test)::bigint as test_questions,
    ceil(tasks * workers / (set_size - sign(test_questions)))::bigint as estimated_sets
from campaign_questions
join campaign_labels using (campaign, label)
join campaigns using (campaign)
where campaign = ?
group by campaign, label, question, workers, set_size
order by label
"""


def create_campaign(
    name: str,
    corpus: str,
    labels: str | Sequence[str] = (),
    *,
    kind: Literal["spans", "connectives"] = "spans",
    questions: Mapping[str, str] | None = None,
    instructions: str | None = None,
    workers: int = 10,
    set_size: int = 10,
    threshold: float | None = None,
    tests_from: str | None = None,
    passing_code: str | None = None,
    idle_minutes: float = 60,
    sample: int = 600,
    seed: int = 0,
    quiz: StrPath | None = None,
    into: str | None = None,
    db: Database = None,
) -> pl.DataFrame:
    """Define a campaign, and return its tasks and test questions by label.

    A `spans` campaign has workers mark each label in each document, and its threshold is 0.3. A
    `connectives` campaign has them judge a `sample` of what detection considered, after a `quiz`;
    its threshold is 0.7, and its answers go `into` a new corpus, by default named like the campaign.
    Calling this again adds new documents and labels, and keeps all work.
    """
    labels = [labels] if isinstance(labels, str) else labels
    spans = kind == "spans"
    if kind not in ("spans", "connectives"):
        raise AltlexError("the kind must be spans or connectives")
    if (quiz or into) if spans else labels:
        raise AltlexError("--label belongs to span campaigns, and --quiz and --into to --kind connectives")
    with reading(db) as con:
        for needed in filter(None, (corpus, tests_from)):
            require_corpus(con, needed)
        japanese = scalar(con, "select mode(language) = 'ja' from documents where corpus = ?", [corpus])
    language = "ja" if japanese else "en"
    campaign = Campaign(
        campaign=name,
        inbox_key=secrets.token_hex(4),
        kind=kind,
        corpus=corpus if spans else into or name,
        sampled_from=None if spans else corpus,
        tests_from=None if spans and tests_from == corpus else tests_from,
        sample=None if spans else sample,
        seed=None if spans else seed,
        language=language,
        instructions=instructions or INSTRUCTIONS[kind, language],
        workers=workers,
        set_size=set_size,
        threshold=(0.3 if spans else 0.7) if threshold is None else threshold,
        idle_minutes=idle_minutes,
        passing_code=passing_code,
    )
    campaign.validate()
    quiz_questions = None if spans else read_quiz(quiz)
    with writing(db) as con:
        earlier = find_campaign(con, name)
        begun = earlier is not None and _has_begun(con, earlier, db)
        if earlier and begun:
            campaign = _amend(con, earlier, campaign)
        elif earlier:
            _delete(con, earlier)
        insert(con, "campaigns", pl.DataFrame([asdict(campaign)]))
        _store_labels(con, campaign, choose_labels(con, campaign, labels) if spans else [CONNECTIVE], questions or {})
        if quiz_questions is None:
            add_span_tasks(con, campaign)
            warn_of_untested_labels(con, name)
        elif not begun:
            add_connective_tasks(con, campaign, quiz_questions)
        elif quiz:
            log.warning("Work has begun, so the quiz stays as it was.")
        summary = con.sql(_SUMMARY, params=[name]).pl()
    if earlier and not begun:
        remove_inbox(earlier.inbox_path(db))
    return summary


def drop_campaign(name: str, *, yes: bool = False, db: Database = None) -> pl.DataFrame:
    """Remove a campaign and release its documents. Its annotations stay, but its codes can no longer be graded."""
    campaign = catch_up(name, db)
    with writing(db) as con:
        if not yes and _has_begun(con, require_campaign(con, name), db):
            raise AltlexError(
                f"workers have begun {name!r}. Dropping it keeps their annotations, but forgets its codes and "
                "unfinished sets; add --yes to do that"
            )
        sets = scalar(con, "select count(*) from campaign_sets where campaign = ?", [name])
        _delete(con, campaign)
    remove_inbox(campaign.inbox_path(db))
    return pl.DataFrame({"campaign": [name], "sets": [sets]})


def _has_begun(con: Connection, campaign: Campaign, db: Database) -> bool:
    stored = scalar(con, "select count(*) from campaign_sets where campaign = ?", [campaign.campaign])
    return bool(stored or count_sets(campaign.inbox_path(db)))


def _amend(con: Connection, earlier: Campaign, wanted: Campaign) -> Campaign:
    """Make way for new settings of a campaign that has begun."""
    amended = replace(wanted, inbox_key=earlier.inbox_key)
    changed = [key for key, value in asdict(amended).items() if value != getattr(earlier, key)]
    if fixed := [key for key in changed if key not in _CHANGEABLE]:
        kept = ", ".join(f"{key} is {getattr(earlier, key)!r}" for key in fixed)
        raise AltlexError(
            f"workers have begun {earlier.campaign!r}, so these settings cannot change: {kept}. "
            "Give the same ones, or choose another name"
        )
    if changed:
        log.info("Changed: %s.", ", ".join(changed))
    log.info("If the server is running, restart it to apply any change.")
    con.execute("delete from campaigns where campaign = ?", [earlier.campaign])
    return amended


def _delete(con: Connection, campaign: Campaign) -> None:
    delete_rows(con, "campaigns", f"campaign = {literal(campaign.campaign)}")
    # The corpus that a connective campaign made for itself goes too, unless someone has worked on it.
    own = f"corpus = {literal(campaign.corpus)}"
    if campaign.kind == "connectives" and not human_rows(con, "corpora", own):
        delete_rows(con, "corpora", own)


def _store_labels(con: Connection, campaign: Campaign, labels: Sequence[str], questions: Mapping[str, str]) -> None:
    """Add the labels. One that is there already keeps its question unless a new one is given."""
    name = campaign.campaign
    stored = dict(con.execute("select label, question from campaign_labels where campaign = ?", [name]).fetchall())
    asked = {label: default_question(label, campaign.kind, campaign.language) for label in labels} | stored
    spellings = {label_key(label): label for label in asked}
    for label, question in questions.items():
        if label_key(label) not in spellings:
            raise AltlexError(f"there is a question for {label!r}, but the labels are: {', '.join(asked)}")
        asked[spellings[label_key(label)]] = question
    con.execute("delete from campaign_labels where campaign = ?", [name])
    insert(
        con, "campaign_labels", pl.DataFrame({"campaign": name, "label": list(asked), "question": list(asked.values())})
    )
