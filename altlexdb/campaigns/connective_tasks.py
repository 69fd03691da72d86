"""The tasks of a connective campaign: a balanced sample of the model's candidates, a quiz, and test questions."""

import re

import polars as pl

from altlexdb.campaigns.settings import MAX_SET_SIZE, MAX_TASK_CHARACTERS, Campaign
from altlexdb.campaigns.wording import CONNECTIVE
from altlexdb.errors import AltlexError
from altlexdb.locations import DATA
from altlexdb.progress import log
from altlexdb.readers.files import StrPath, input_file
from altlexdb.readers.tables import read_rows
from altlexdb.records import Document
from altlexdb.store.connection import Connection
from altlexdb.store.documents import store_documents
from altlexdb.store.rows import insert, scalar

_MAX_TESTS = 500

# A sentence gives one candidate at most, so that no worker reads it twice. Sorting on a digest of
# names and offsets makes the sample the same in every store that holds the corpus.
_SAMPLE = """
with placed as (
    select
        documents.name || ':' || candidates.start_char || '-' || candidates.end_char as name,
        documents.title, documents.language, documents.tokenized, sentences.text,
        candidates.start_char - sentences.start_char as start_char,
        candidates.end_char - sentences.start_char as end_char,
        probability >= 0.5 as is_causal
    from candidates
    join sentences using (sentence_id)
    join documents using (document_id)
    where corpus = $corpus and length(sentences.text) <= $longest
),
shuffled as (select *, md5($seed || ' ' || name) as lot from placed),
-- Causal candidates are the scarce ones, so they have first call on a sentence.
single as (from shuffled qualify row_number() over (partition by text order by is_causal desc, lot) = 1)
from single
qualify row_number() over (partition by is_causal order by lot)
    <= least($sample // 2, count_if(is_causal) over (), count_if(not is_causal) over ())
order by lot
"""

_TESTS = """
with labelled as (
    select
        coalesce(sentences.text, documents.text) as sentence,
        labels.start_char - coalesce(sentences.start_char, 0) as start_char,
        labels.end_char - coalesce(sentences.start_char, 0) as end_char,
        if(is_causal, coalesce(direction, 'causal'), 'none') as answer
    from connective_labels as labels
    join documents using (document_id)
    left join sentences on sentences.document_id = labels.document_id
        and sentences.start_char <= labels.start_char and labels.end_char <= sentences.end_char
    where corpus = $corpus
),
single as (
    select distinct on (sentence) *
    from labelled
    where length(sentence) <= $longest and sentence not in (select text from documents where corpus = $sampled)
    order by sentence, start_char
)
-- As many causal as not, where there are enough, so that always answering "none" does not pay.
from single
qualify row_number() over (partition by answer = 'none' order by md5(sentence))
    <= least($most // 2, greatest(least(count_if(answer = 'none') over (), count_if(answer <> 'none') over ()), 1))
order by md5(sentence)
"""


def read_quiz(path: StrPath | None) -> pl.DataFrame:
    """Quiz questions from a table of `sentence`, with the connective in square brackets, and `answer`."""
    file = input_file(path or DATA / "quiz.tsv")
    questions = []
    for line, (sentence, answer) in read_rows(file, ["sentence", "answer"]):
        parts = re.fullmatch(r"([^\[\]]*)\[([^\[\]]+)\]([^\[\]]*)", (sentence or "").strip())
        answer = (answer or "").strip().lower()
        if not parts:
            raise AltlexError(f"{file}, line {line}: put the connective, and nothing else, in [square brackets]")
        if answer not in ("none", "reason", "result"):
            raise AltlexError(f"{file}, line {line}: the answer must be none, reason or result, not {answer!r}")
        questions.append(("".join(parts.groups()), len(parts[1]), len(parts[1] + parts[2]), answer))
    if not 1 <= len(questions) <= MAX_SET_SIZE:
        raise AltlexError(f"{file}: a quiz needs from 1 to {MAX_SET_SIZE} questions")
    return pl.DataFrame(questions, ["sentence", "start_char", "end_char", "answer"], orient="row")


def add_connective_tasks(con: Connection, campaign: Campaign, quiz: pl.DataFrame) -> None:
    """Copy the sampled sentences into the campaign's own corpus, and make every task."""
    work = _copy_sample(con, campaign)
    parameters = {
        "corpus": campaign.tests_from,
        "sampled": campaign.corpus,
        "longest": MAX_TASK_CHARACTERS,
        "most": _MAX_TESTS,
    }
    tests = con.sql(_TESTS, params=parameters).pl()
    if campaign.tests_from and tests.is_empty():
        raise AltlexError(f"the corpus {campaign.tests_from!r} has no labelled connectives to serve as test questions")
    roles = {"work": work, "test": tests, "quiz": quiz}
    tasks = pl.concat((t.with_columns(role=pl.lit(role)) for role, t in roles.items()), how="diagonal_relaxed")
    tasks = tasks.with_row_index("task", 1).with_columns(campaign=pl.lit(campaign.campaign), label=pl.lit(CONNECTIVE))
    insert(con, "campaign_tasks", tasks)


def _copy_sample(con: Connection, campaign: Campaign) -> pl.DataFrame:
    if scalar(con, "select count(*) from corpora where corpus = ?", [campaign.corpus]):
        raise AltlexError(f"the answers need a new corpus, but {campaign.corpus!r} exists; name another with --into")
    parameters = {
        "corpus": campaign.sampled_from,
        "sample": campaign.sample,
        "seed": campaign.seed,
        "longest": MAX_TASK_CHARACTERS,
    }
    sample = con.sql(_SAMPLE, params=parameters).pl()
    if sample.is_empty():
        raise AltlexError(
            f"the corpus {campaign.sampled_from!r} needs both causal and non-causal predictions to sample from; "
            "run detect on it first"
        )
    if sample.height < (campaign.sample or 0) - 1:
        log.warning("The predictions allow a balanced sample of only %d connectives.", sample.height)
    rows = sample.select("name", "text", "title", "language", "tokenized").iter_rows()
    stored = store_documents(con, campaign.corpus, [Document(*row) for row in rows])
    return sample.select(stored["document_id"], "start_char", "end_char")
