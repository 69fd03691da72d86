"""Write corpora as Parquet files with a data card."""

from pathlib import Path

import polars as pl
import pyarrow.parquet

from altlexdb.bundles.manifest import CARD, MANIFEST, Manifest, read_manifest
from altlexdb.bundles.selection import Selection
from altlexdb.exports.destination import replacing
from altlexdb.exports.tabular import write_rows
from altlexdb.readers.files import StrPath
from altlexdb.store.connection import Connection, Database, reading
from altlexdb.store.rows import require_corpus, scalar
from altlexdb.store.versions import package_state

# Written for readers who have no DuckDB. `ingest` does not need them.
_VIEWS = ("causal_relations", "span_annotations", "consensus_spans", "aligned_passages", "distant_labels")

_CARD = """---
configs:
{configs}---

# Causal language corpus

Exported by altlexdb. The text and any annotations keep the licence and credit of their sources.

| Corpus | Documents |
|---|---|
{corpora}
Offsets are Unicode code points into `documents.text`, start inclusive, end exclusive. Ids mean nothing outside
this folder. Read a file with `polars.read_parquet` or `pandas.read_parquet`, or with
`datasets.load_dataset(FOLDER, "documents")`. `altlexdb ingest bundle FOLDER` reads it all back into a store.

Before you publish it, note that annotations name their workers, and delete `private/` if it is there: it holds
campaigns' test answers and completion codes.

| File | Rows | Holds |
|---|---|---|
{files}"""


def export_all(folder: StrPath, corpus: str | None = None, *, db: Database = None) -> pl.DataFrame:
    """Write one corpus, with those that its pairs lie in, or the whole store. Returns the files written.

    The folder must be new or empty, or hold an earlier bundle and nothing else.
    """
    earlier = read_manifest(Path(folder))
    with replacing(Path(folder), db, earlier.files() if earlier else ()) as scratch, reading(db) as con:
        selection = Selection(con, None, None) if corpus is None else _select(con, corpus)
        order = "" if corpus is None else "order by rowid"
        tables = {
            f"{'private/' if table.startswith('campaign') else ''}{table}.parquet": f"{selection.rows(table)} {order}"
            for table in selection.tables
        }
        views = {f"views/{view}.parquet": f"from {view} where {selection.condition('corpora')}" for view in _VIEWS}
        files = [row for name, query in (tables | views).items() if (row := _write(con, query, scratch, name))]
        manifest = Manifest(
            format_version=package_state().format_version,
            tables=[name for name, _, _ in files if name in tables],
            views=[name for name, _, _ in files if name in views],
        )
        (scratch / MANIFEST).write_text(manifest.model_dump_json(indent=2), "utf-8")
        (scratch / CARD).write_text(_card(con, selection.names("corpora"), files), "utf-8")
    return pl.DataFrame(files, ["file", "rows", "comment"], orient="row").drop("comment")


def _select(con: Connection, corpus: str) -> Selection:
    require_corpus(con, corpus)
    corpora = {corpus}
    while needed := Selection(con, corpora).needed_corpora() - corpora:
        corpora |= needed
    return Selection(con, corpora, Selection(con, corpora).needed_models())


def _write(con: Connection, query: str, folder: Path, name: str) -> tuple[str, int, str] | None:
    """Write a query's rows. An empty file is not kept, because Hugging Face datasets cannot load one."""
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    write_rows(con.sql(query), path, "parquet")
    count = pyarrow.parquet.read_metadata(path).num_rows
    if not count:
        path.unlink()
        if path.parent != folder and not any(path.parent.iterdir()):
            path.parent.rmdir()
        return None
    comment = scalar(con, "select table_comment from information_schema.tables where table_name = ?", [path.stem])
    return name, count, comment


def _card(con: Connection, corpora: list[str], files: list[tuple[str, int, str]]) -> str:
    counts = dict(con.execute("select corpus, count(*) from documents group by all").fetchall())
    public = [name for name, _, _ in files if not name.startswith("private/")]
    return _CARD.format(
        configs="".join(f"- config_name: {Path(name).stem}\n  data_files: {name}\n" for name in public),
        corpora="".join(f"| {_markdown(corpus)} | {counts.get(corpus, 0):,} |\n" for corpus in corpora),
        files="".join(f"| `{name}` | {count:,} | {comment} |\n" for name, count, comment in files),
    )


def _markdown(text: str) -> str:
    return "".join(c if c.isalnum() or c == " " else f"&#{ord(c)};" for c in text)
