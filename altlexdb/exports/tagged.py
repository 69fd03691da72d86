"""Write spans as IOB2: one token on each line, with its tag after a tab."""

from pathlib import Path

import duckdb

from altlexdb.errors import AltlexError
from altlexdb.exports.annotated import choose_spans
from altlexdb.progress import log
from altlexdb.store.connection import Connection
from altlexdb.store.rows import scalar

# $labels has one entry for each column of tags; a NULL entry stands for every label.
_DOCUMENTS = r"""
with authors as (select distinct document_id, source, worker from exported_readings),
tagged as (
    select sentence_id, position, source, worker, list(label) as labels, list(tag) as tags
    from exported_tags group by all
),
blocks as (
    select document_id, sentence_id, source, worker, string_agg(
        regexp_replace(tokens.text, '\s', '_', 'g') || chr(9) || array_to_string(list_transform(
            $labels::varchar[], lambda l: coalesce(tags[if(l is null, 1, list_position(labels, l))], 'O')
        ), chr(9)),
        chr(10) order by tokens.position
    ) as block
    from authors
    join (select document_id, sentence_id from sentences) using (document_id)
    join tokens using (sentence_id)
    left join tagged using (sentence_id, position, source, worker)
    group by document_id, sentence_id, source, worker
)
select name, worker, string_agg(block, chr(10) || chr(10) order by sentence_id)
from blocks join documents using (document_id)
group by corpus, name, source, worker
order by corpus, name, source, worker
"""


def write(con: Connection, rows: duckdb.DuckDBPyRelation, path: Path) -> None:
    """One column of tags, or one for each label if a token has two."""
    choose_spans(con, rows)
    unparsed = "select corpus from documents semi join exported_readings using (document_id) where parser is null"
    if corpus := scalar(con, unparsed):
        raise AltlexError(f"IOB2 needs tokens; run `altlexdb parse` on the corpus {corpus!r} first")
    con.execute("create temp table exported_tags as from iob2_tags('exported_spans')")
    for column, what in (("is_cut", "a span covers only in part"), ("is_merged", "spans with one label share")):
        if tokens := scalar(con, f"select count(*) from exported_tags where {column}"):
            log.warning("IOB2 gives one whole tag to tokens that %s: %s", what, tokens)
    labels = [None]
    if scalar(con, "select true from exported_tags group by sentence_id, position, source, worker having count(*) > 1"):
        labels = scalar(con, "select list(distinct label order by label) from exported_tags")
        log.warning("labels overlap, so each has its own column: %s", ", ".join(map(str, labels)))
    result = con.execute(_DOCUMENTS, {"labels": labels})
    with path.open("w", encoding="utf-8", newline="") as file:
        while batch := result.fetchmany(200):
            for document, worker, blocks in batch:
                file.write(f"# document = {' '.join(document.split())}\n# worker = {' '.join(worker.split())}\n")
                file.write(f"{blocks}\n\n")
