"""Train a span tagger on a corpus, and store it."""

import json
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from altlexdb.errors import AltlexError, require_extra
from altlexdb.models.storage import require_free_name, save_model
from altlexdb.progress import log
from altlexdb.readers.files import StrPath
from altlexdb.store.connection import PATIENT_WAIT, Database, reading, writing
from altlexdb.store.rows import require_corpus
from altlexdb.tagging.examples import choose_spans, documents_read_by, passages
from altlexdb.tagging.prediction import SEEN_FILE
from altlexdb.tagging.split import held_out
from altlexdb.tagging.units import Passage, without_parentheses

ENGLISH_ENCODER, MULTILINGUAL_ENCODER = "distilbert/distilroberta-base", "FacebookAI/xlm-roberta-base"


def train_tagger(
    corpus: str,
    *,
    name: str | None = None,
    kind: str | None = None,
    spans: str | None = None,
    labels: Sequence[str] = (),
    holdout: float = 0.2,
    limit: int | None = None,
    vectors: StrPath | None = None,
    encoder: str | None = None,
    keep_parentheses: bool | None = None,
    epochs: int | None = None,
    seed: int = 0,
    db: Database = None,
) -> pl.DataFrame:
    """Fit the BiLSTM of Hanawa et al. (`kind` bilstm) or fine-tune an encoder, and return a row for each label.

    `spans` is 2-match (or another number), consensus or expert; by default 2-match, or expert if
    there is no crowd. Up to `holdout` of the documents are kept back for `evaluate`, and at most
    `limit` of the others are learned from.
    """
    kind = kind or ("encoder" if encoder else "bilstm")
    name = f"{corpus}-{kind}-tagger" if name is None else name
    require_free_name(name)
    _check_settings(kind, holdout, limit, vectors, encoder, epochs, seed)
    with reading(db) as con:
        require_corpus(con, corpus)
        with_experts = documents_read_by(con, corpus, "expert")
        spans = spans or ("expert" if with_experts and not documents_read_by(con, corpus, "crowd") else "2-match")
        documents = choose_spans(con, corpus, spans)
    judged = documents.filter(pl.col("document_id").is_in(with_experts))["digest"]
    unseen = held_out(documents["digest"], set(judged), holdout, seed)
    documents = documents.filter(~pl.col("digest").is_in(list(unseen))).sort("digest")
    not_held_out = documents["digest"].to_list()
    documents = documents[:limit]
    counts = _count_spans(documents, [labels] if isinstance(labels, str) else labels, spans)
    examples = [p for p in passages(documents) if set(p.labels or ()) & set(counts["label"])]
    if keep_parentheses is None:
        keep_parentheses = _parentheses_matter(examples)
    if kind == "encoder":
        encoder = encoder or default_encoder(documents["text"])

    require_extra("train", "torch", "safetensors", *["transformers"] * (kind == "encoder"))
    log.info("training on %d documents' %s spans; %d more are held out", len(examples), spans, len(unseen))
    files = _fit(examples, counts["label"].to_list(), keep_parentheses, vectors, encoder, epochs, seed)
    files[SEEN_FILE] = json.dumps(not_held_out).encode()
    settings = {
        "network": kind,
        "spans": spans,
        "labels": counts["label"].to_list(),
        "holdout": holdout,
        "limit": limit,
        "vectors": vectors and Path(vectors).name,
        "encoder": Path(encoder).name if encoder and Path(encoder).exists() else encoder,
        "keep_parentheses": keep_parentheses,
        "epochs": epochs,
    }
    with writing(db, PATIENT_WAIT) as con:
        save_model(con, name, "tagger", corpus, settings, seed, files=files)
    return counts.select(pl.lit(name).alias("model"), pl.all(), documents=len(examples), held_out=len(unseen))


def default_encoder(texts: pl.Series) -> str:
    """Judged by the script, since unparsed text is recorded as English unless the user says otherwise."""
    foreign = int(texts.str.count_matches(r"[^\x00-\x7f]").sum()) / int(texts.str.len_chars().sum())
    return MULTILINGUAL_ENCODER if foreign > 0.02 else ENGLISH_ENCODER


def _check_settings(
    kind: str,
    holdout: float,
    limit: int | None,
    vectors: StrPath | None,
    encoder: str | None,
    epochs: int | None,
    seed: int,
) -> None:
    if kind not in ("bilstm", "encoder"):
        raise AltlexError(f"{kind!r} is no kind of tagger; choose bilstm or encoder")
    if (kind == "encoder" and vectors) or (kind == "bilstm" and encoder):
        raise AltlexError("--vectors goes with --kind bilstm, and --encoder with --kind encoder")
    if not 0 <= holdout < 1:
        raise AltlexError("--holdout is a share of the documents: at least 0, and less than 1")
    if any(number is not None and number < 1 for number in (epochs, limit)):
        raise AltlexError("--epochs and --limit must be at least 1")
    if not 0 <= seed < 2**31:
        raise AltlexError(f"--seed must be from 0 to {2**31 - 1}")


def _count_spans(documents: pl.DataFrame, labels: Sequence[str], source: str) -> pl.DataFrame:
    marked = documents["spans"].explode().drop_nulls().struct.field("label")
    counts = marked.value_counts(name="spans").sort("label")
    missing = sorted(set(labels) - set(counts["label"]))
    if missing or counts.is_empty():
        raise AltlexError(
            f"the training documents have no {source} spans{f' labelled {missing[0]!r}' if missing else ''}. "
            f"Labels that have some: {', '.join(counts['label']) or 'none'}. "
            "Choose one of those, other --spans or a smaller --holdout, or annotate more"
        )
    return counts.filter(pl.col("label").is_in(list(labels))) if labels else counts


def _parentheses_matter(examples: Sequence[Passage]) -> bool:
    """The paper drops parentheses, which held pronunciations. That would lose spans that start or end in one."""
    lost = total = 0
    for passage in examples:
        text, bare = passage.text, without_parentheses(passage.text)
        total += len(passage.spans)
        lost += sum(bare[s.start] != text[s.start] or bare[s.end - 1] != text[s.end - 1] for s in passage.spans)
    if lost > total / 100:
        log.info("keeping parentheses, because %d of %d spans start or end in them", lost, total)
    return lost > total / 100


def _fit(
    examples: Sequence[Passage],
    labels: Sequence[str],
    keep_parentheses: bool,
    vectors: StrPath | None,
    encoder: str | None,
    epochs: int | None,
    seed: int,
) -> dict[str, bytes]:
    import torch

    from altlexdb.tagging.files import new_bilstm, new_encoder, to_files
    from altlexdb.tagging.fitting import fit

    torch.manual_seed(seed)
    network = (
        new_encoder(labels, keep_parentheses, encoder)
        if encoder
        else new_bilstm(examples, labels, keep_parentheses, vectors)
    )
    fit(network, examples, epochs, seed)
    return to_files(network)
