"""Models and their scores as rows of the store."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any

import polars as pl

from altlexdb.errors import AltlexError
from altlexdb.store.connection import Connection
from altlexdb.store.quoting import literal
from altlexdb.store.references import delete_rows
from altlexdb.store.rows import insert, scalar

SHIPPED_MODELS = ("encoder", "linear")


def require_free_name(name: str) -> None:
    """Refuse a name that a trained model cannot have."""
    if not name.strip():
        raise AltlexError("a model needs a name")
    if name in SHIPPED_MODELS:
        raise AltlexError(f"{name!r} is the name of a shipped model; choose another with --name")


def save_model(
    con: Connection,
    name: str,
    kind: str,
    corpus: str | None,
    settings: Mapping[str, Any],
    seed: int | None,
    *,
    files: Mapping[str, bytes] | None = None,
    tables: Mapping[str, pl.DataFrame] | None = None,
    digest: str | None = None,
) -> str:
    """Store a model's files and its rows of other tables, and return its digest.

    It replaces a model of the same name, with all that this predicted, unless the two are the same.
    """
    files, tables = files or {}, tables or {}
    if digest is None:
        parts = [json.dumps([kind, corpus, settings, seed], sort_keys=True).encode()]
        parts += [files[file] for file in sorted(files)]
        parts += [rows.sort(rows.columns).write_csv().encode() for rows in tables.values()]
        digest = hashlib.sha256(b"\0".join(parts)).hexdigest()[:16]
    if scalar(con, "select digest from models where model = ?", [name]) == digest:
        return digest
    delete_rows(con, "models", f"model = {literal(name)}")
    for table in ("spans", "assignments"):
        con.execute(f"delete from {table} where source = 'model' and worker = ?", [name])
    task = "tagger" if kind == "tagger" else "connectives"
    con.execute(
        "insert into models (model, task, kind, trained_on, settings, seed, digest) values (?, ?, ?, ?, ?, ?, ?)",
        [name, task, kind, corpus, json.dumps(settings), seed, digest],
    )
    for file, content in files.items():
        con.execute("insert into model_files values (?, ?, ?)", [name, file, content])
    for table, rows in tables.items():
        insert(con, table, rows.with_columns(model=pl.lit(name)))
    return digest


def model_files(con: Connection, name: str) -> dict[str, bytes]:
    return dict(con.execute("select file, content from model_files where model = ?", [name]).fetchall())


def model_task(con: Connection, name: str | None) -> str:
    """`connectives` or `tagger`. An unknown name is an error."""
    if name is None or name in SHIPPED_MODELS:
        return "connectives"
    tasks: dict[str, str] = dict(con.execute("select model, task from models").fetchall())
    if name not in tasks:
        known = ", ".join(sorted({*SHIPPED_MODELS, *tasks}))
        raise AltlexError(f"there is no model named {name!r}; choose from: {known}")
    return tasks[name]


def save_evaluation(con: Connection, model: str, corpus: str, scores: pl.DataFrame) -> None:
    """Replace a model's rows of `evaluations` for a corpus."""
    con.execute("delete from evaluations where model = ? and corpus = ?", [model, corpus])
    insert(con, "evaluations", scores.with_columns(model=pl.lit(model), corpus=pl.lit(corpus)))
