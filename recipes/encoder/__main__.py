"""Rebuilds the shipped encoder: `python -m recipes.encoder DATA`. It needs the `train` extra."""

from pathlib import Path

import typer
from huggingface_hub import snapshot_download

from altlexdb.models.encoder import SHIPPED
from altlexdb.models.encoder_training import exported
from recipes.encoder.calibrate import UNSCALED, calibrate, scores
from recipes.encoder.prepare import prepare
from recipes.encoder.train import train

BASE = "intfloat/e5-small-v2"


def main(data: Path, out: Path = SHIPPED) -> None:
    """DATA holds altlex/, wiki_pairs/, causal_spans/news/ and brat/because/."""
    sources = prepare(data)
    base = Path(snapshot_download(BASE, allow_patterns=["config.json", "model.safetensors", "tokenizer.json"]))
    encoder = exported(train(sources, base, seed=0), (base / "tokenizer.json").read_bytes(), UNSCALED)
    encoder = calibrate(encoder, sources["dev"], sources["held"])
    out.mkdir(parents=True, exist_ok=True)
    for name, content in encoder.files.items():
        (out / name).write_bytes(content)
    print(scores(encoder, sources["dev"], sources["held"]))


if __name__ == "__main__":
    typer.run(main)
