"""The tasks of a span campaign: each document once for each label."""

from collections.abc import Sequence

from altlexdb.campaigns.settings import MAX_TASK_CHARACTERS, Campaign
from altlexdb.campaigns.wording import PAPER_LABELS, label_key
from altlexdb.errors import AltlexError
from altlexdb.progress import log
from altlexdb.store.connection import Connection
from altlexdb.store.rows import scalar

_ADD_TASKS = """
insert into campaign_tasks by name
with wanted as (
    select document_id, label, 'work' as role
    from documents, campaign_labels
    where corpus = $corpus and campaign = $campaign and regexp_matches(text, '\\S')
    union
    select document_id, label, 'test'
    from span_work join campaign_labels using (label)
    where corpus = $tests_from and campaign = $campaign and source = 'expert' and start_char is not null
),
stored as (from campaign_tasks where campaign = $campaign)
select
    $campaign as campaign,
    (select coalesce(max(task), 0) from stored) + row_number() over (order by label, document_id) as task,
    wanted.*
from wanted
anti join stored using (document_id, label)
"""


def choose_labels(con: Connection, campaign: Campaign, asked: Sequence[str]) -> list[str]:
    """The labels asked for, spelled as the store has them; else the experts' labels; else the paper's four."""
    used = con.execute(
        """
        select label, bool_or(source = 'expert') as by_expert
        from span_work where corpus in (?, ?) and source in ('crowd', 'expert')
        group by all order by by_expert, label
        """,
        [campaign.corpus, campaign.tests_from],
    ).fetchall()
    spellings = {label_key(label): label for label, _ in used}
    labels = asked or [label for label, by_expert in used if by_expert] or PAPER_LABELS
    if not all(map(label_key, labels)):
        raise AltlexError("a label cannot be empty")
    return sorted({spellings.setdefault(label_key(label), label.strip()) for label in labels})


def add_span_tasks(con: Connection, campaign: Campaign) -> None:
    """Add the tasks that the campaign lacks."""
    name = campaign.campaign
    con.execute(_ADD_TASKS, {"campaign": name, "corpus": campaign.corpus, "tests_from": campaign.tests_from})
    if not scalar(con, "select count(*) from campaign_tasks where campaign = ? and role = 'work'", [name]):
        raise AltlexError(f"the corpus {campaign.corpus!r} has no text to annotate")
    too_long = scalar(
        con,
        """
        select min(name) from documents
        where document_id in (select document_id from campaign_tasks where campaign = ?) and length(text) > ?
        """,
        [name, MAX_TASK_CHARACTERS],
    )
    if too_long is not None:
        raise AltlexError(
            f"the document {too_long!r} is too long for a worker: a task may have at most "
            f"{MAX_TASK_CHARACTERS:,} characters. Split it"
        )


def warn_of_untested_labels(con: Connection, name: str) -> None:
    untested = scalar(
        con,
        """
        select string_agg(label, ', ' order by label)
        from (select label from campaign_questions where campaign = ? group by all having not bool_or(is_test))
        """,
        [name],
    )
    if untested:
        log.warning(
            "No expert has marked %s, so there is no test question and every such set will pass. "
            "Ingest reference answers with --expert before you start the server.",
            untested,
        )
