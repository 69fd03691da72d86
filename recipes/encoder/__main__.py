"""Rebuilds the shipped encoder: `python -m recipes.encoder DATA`. It needs the `train` extra and a GPU."""

from pathlib import Path

import typer
from huggingface_hub import snapshot_download

from altlexdb.models.encoder import SHIPPED
from altlexdb.models.encoder_training import exported
from recipes.encoder import distil
from recipes.encoder.calibrate import UNSCALED, calibrate, scores
from recipes.encoder.prepare import prepare

TEACHER, TEACHERS = "FacebookAI/roberta-large", 2
STUDENT = "intfloat/e5-small-v2"


def download(name: str) -> Path:
    return Path(snapshot_download(name, allow_patterns=["config.json", "model.safetensors", "tokenizer.json"]))


def main(data: Path, out: Path = SHIPPED) -> None:
    """DATA holds altlex/, wiki_pairs/, causal_spans/news/ and brat/because/."""
    sources = prepare(data)
    large, small = download(TEACHER), download(STUDENT)
    teachers = [distil.train_teacher(sources, large, distil.TEACHER_MIX, seed) for seed in range(TEACHERS)]
    distant = distil.train_teacher(sources, large, distil.DISTANT_MIX, seed=0)
    pool = sorted(sources["pool"], key=lambda example: len(example.words))
    sources["taught"] = distil.taught(pool, teachers, distant, large, distil.Sampler(sources, seed=0))
    student = distil.train_student(sources, small, layers=9, shared=3, epochs=8, rate=2e-4, seed=0)
    encoder = exported(student, (small / "tokenizer.json").read_bytes(), UNSCALED)
    encoder = calibrate(encoder, sources["dev"], sources["held"])
    out.mkdir(parents=True, exist_ok=True)
    for name, content in encoder.files.items():
        (out / name).write_bytes(content)
    print(scores(encoder, sources["dev"], sources["held"]))


if __name__ == "__main__":
    typer.run(main)
