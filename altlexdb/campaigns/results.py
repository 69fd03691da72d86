"""Approve or reject the rows of a crowdsourcing service's results file."""

from pathlib import Path

import duckdb
import polars as pl

from altlexdb.campaigns.drain import catch_up
from altlexdb.errors import AltlexError
from altlexdb.exports.destination import replacing
from altlexdb.exports.tabular import write_rows
from altlexdb.readers.files import InputFile, StrPath, input_file
from altlexdb.readers.tables import column_key, read_delimited, read_table
from altlexdb.store.connection import Database, plain_errors, writing
from altlexdb.store.rows import registered

_CODE = (
    "code|completion code|completioncode|entered code|survey code|surveycode|password"
    "|answer.surveycode|answer.code|answer.completioncode|answer.completion_code|answer.taskanswers"
)
_WORKER = "worker|workerid|worker id|participant id|prolific_pid|prolific id|participant|_worker_id"
_ASSIGNMENT = "assignment|assignmentid|assignment id|submission id|session id"

# Mechanical Turk's newer templates put the whole form in one JSON cell.
_CODE_IN_JSON = r'(?i)^\[\s*\{.*?"\w*code"\s*:\s*"([^"]*)"'

_RECORD_PAYMENTS = """
insert into campaign_payments
select set_id, assignment from verdicts anti join campaign_payments using (set_id)
where decision = 'approve' and assignment is not null
"""


def grade_campaign(
    name: str,
    file: StrPath,
    *,
    output: StrPath | None = None,
    code_column: str | None = None,
    worker_column: str | None = None,
    db: Database = None,
) -> pl.DataFrame:
    """A decision, approve or reject, and its reason for each row of a results file.

    `output` gets a CSV copy of the file with `Approve` and `Reject` filled in, as Mechanical Turk takes it.
    """
    source, code = input_file(file), code_column or _CODE
    if output:
        _check_output(Path(output), source)
    results = _read_results(source, code, worker_column)
    campaign = catch_up(name, db)
    if campaign.passing_code and results["worker"].has_nulls():
        raise AltlexError(
            f"{source}: a fixed passing code says nothing without the worker's id; name its column with --worker-column"
        )
    with writing(db) as con:
        with registered(con, entered_codes=results):
            con.execute("create temp table verdicts as from code_verdicts(?, 'entered_codes')", [name])
        con.execute(_RECORD_PAYMENTS)
        verdicts = con.sql("select * exclude (set_id) from verdicts order by line").pl()
    if output:
        _write_reviewed(source, code, verdicts, Path(output), db)
    return verdicts


def _read_results(file: InputFile, code: str, worker: str | None) -> pl.DataFrame:
    try:
        table = read_table(file, [code, worker] if worker else [code], [_WORKER] * (not worker) + [_ASSIGNMENT])
    except AltlexError as error:
        if "no column named" not in str(error):
            raise
        raise AltlexError(f"{error}. Name the columns with --code-column and --worker-column") from error
    table.columns = ["line", "code", "worker", "assignment"]
    return table.with_columns(pl.exclude("line").str.strip_chars()).with_columns(
        code=pl.coalesce(pl.col("code").str.extract(_CODE_IN_JSON), "code"),
        assignment=pl.col("assignment").replace("", None),
    )


def _check_output(output: Path, source: InputFile) -> None:
    if output.suffix.lower() != ".csv" or source.suffix in (".parquet", ".jsonl", ".ndjson") or source.is_stdin:
        raise AltlexError("--output makes a .csv file from a CSV or TSV file; for other formats, use --format")
    if output.resolve() == source.path.resolve():
        raise AltlexError(f"{output} is the results file itself; write to another file")


def _write_reviewed(source: InputFile, code: str, verdicts: pl.DataFrame, output: Path, db: Database) -> None:
    header, records = read_delimited(source, [code])
    kept = {name or f"column{i}": i for i, name in enumerate(header) if column_key(name) not in ("approve", "reject")}
    rows = [[cells[i] or None for i in kept.values()] for _, cells in records]
    approved = pl.col("decision") == "approve"
    reviewed = pl.DataFrame(rows, dict.fromkeys(kept, pl.String), orient="row").hstack(
        verdicts.select(Approve=pl.when(approved).then(pl.lit("x")), Reject=pl.when(~approved).then("reason"))
    )
    with plain_errors(), replacing(output, db) as scratch:
        write_rows(duckdb.from_arrow(reviewed.to_arrow()), scratch, "csv")
