"""Rebuilds the shipped linear model: `python -m recipes.linear DATA`."""

import tempfile
from pathlib import Path

import typer

import altlexdb
from altlexdb.locations import DATA
from altlexdb.models.linear import LinearModel
from altlexdb.store.connection import reading

FILES = {"bootstrapped": "train_bootstrapped", "dev": "dev", "gold": "gold"}


def main(data: Path) -> None:
    """DATA holds the public data sets. Gold is read only to keep its sentences out of training."""
    with tempfile.TemporaryDirectory() as folder:
        db = Path(folder, "linear.duckdb")
        for corpus, name in FILES.items():
            altlexdb.ingest_altlex(data / "altlex" / f"altlex_{name}.tsv.zip", corpus, db=db)
        print(altlexdb.train_connectives("bootstrapped", name="paper", dev="dev", exclude="gold", db=db))
        with reading(db) as con:
            LinearModel.from_store(con, "paper").to_folder(DATA / "linear")


if __name__ == "__main__":
    typer.run(main)
