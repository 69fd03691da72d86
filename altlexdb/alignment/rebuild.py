"""Rebuild the aligners' shipped files in place: `python -m altlexdb.alignment.rebuild --help`."""

import tempfile
from pathlib import Path

import polars as pl
import typer

from altlexdb.alignment.word_passages import MODEL
from altlexdb.alignment.word_training import build_vectors, fit_weights, weights_frame
from altlexdb.alignment.wordnet_relations import TABLE, wordnet_relations
from altlexdb.alignment.words import read_tokens
from altlexdb.ingestion.parallel import ingest_pairs
from altlexdb.readers.files import input_file
from altlexdb.store.connection import reading

app = typer.Typer(add_completion=False, rich_markup_mode=None)


def read_word_links(path: Path) -> set[tuple[int, int, int]]:
    """The line number, source position and target position of each link in a file of `0-0 1-2` lines."""
    lines = enumerate(input_file(path).lines(), 1)
    return {(n, int(i), int(j)) for n, line in lines for i, j in (link.split("-") for link in line.split())}


@app.command()
def weights(pairs: Path, links: Path) -> None:
    """Fit the word aligner to tokenised pairs and their true links, line by line."""
    with tempfile.TemporaryDirectory() as folder:
        db = Path(folder, "training.duckdb")
        ingest_pairs(pairs, "training", tokenized=True, db=db)
        with reading(db) as con:
            # In a new store a pair's id is its line number.
            tokens = read_tokens(con, con.sql("from pairs").pl()["pair_id"])
    true = pl.DataFrame(list(read_word_links(links)), ["pair_id", "source_position", "target_position"], orient="row")
    weights_frame(fit_weights(tokens, true)).write_csv(MODEL / "weights.csv")


@app.command()
def vectors() -> None:
    """Derive the word aligner's vectors. It needs the train extra."""
    build_vectors().write_parquet(MODEL / "vectors.parquet", compression_level=19)


@app.command()
def wordnet() -> None:
    """Derive WikNet's word similarities. It needs nltk's wordnet data."""
    wordnet_relations().write_parquet(TABLE, compression_level=19)


if __name__ == "__main__":
    app()
