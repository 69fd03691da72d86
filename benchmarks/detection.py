"""`detect`: accuracy on text that the shipped model never saw, and speed beside a bert-base classifier."""

import json
import time
from collections.abc import Iterable
from itertools import zip_longest

import numpy as np
import polars as pl
from scipy.optimize import linear_sum_assignment

import altlexdb
from altlexdb.models.encoder import Encoder
from benchmarks.harness import Bench
from recipes.encoder import corpora

Span = tuple[int, int]
Relation = dict[str, Span]


def run(bench: Bench) -> None:
    speed(bench)
    if bench.scale == 1:
        for check in (altlex, news, sciclaim, semeval):
            check(bench)


def ingest(bench: Bench, corpus: str, texts: Iterable[str]) -> None:
    path = bench.folder / f"{corpus}.jsonl"
    path.write_text("".join(json.dumps({"name": str(name), "text": text}) + "\n" for name, text in enumerate(texts)))
    altlexdb.ingest_text(path, corpus, db=bench.db)


def detected(bench: Bench, corpus: str, texts: Iterable[str]) -> pl.DataFrame:
    ingest(bench, corpus, texts)
    return altlexdb.detect(corpus=corpus, db=bench.db).with_columns(pl.col("document").cast(int))


def speed(bench: Bench) -> None:
    articles = pl.read_ndjson(bench.data / "wiki_pairs" / "english.jsonl")["text"].to_list() * 2 * bench.scale
    for corpus in ("cli", "python"):
        ingest(bench, corpus, articles)
    query = "select sentences.text from sentences join documents using (document_id) where corpus = 'cli'"
    sentences = altlexdb.sql(query, db=bench.db)["text"]
    name = f"detect, {len(sentences):,} parsed sentences"
    bench.cli(name, "detect", "--corpus", "cli")
    rate = len(sentences) / bench.call(name, lambda: altlexdb.detect(corpus="python", db=bench.db))
    bench.record("detect", rate, "sentences/s")
    bench.cli("detect again, with nothing new", "detect", "--corpus", "cli")
    bench.sql("read causal_relations", "from causal_relations where corpus = 'cli'")
    if bench.peers:
        peer = bert_rate(sentences.sample(256, seed=0).to_list())
        bench.record("bert-base classifier", peer, "sentences/s")
        bench.record("detect over bert-base", rate / peer, "times")


def bert_rate(sentences: list[str]) -> float:
    """Torch on every core, in batches of like length, without the time to load it."""
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    name = "google-bert/bert-base-uncased"
    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModelForSequenceClassification.from_pretrained(name)
    sentences, start = sorted(sentences, key=len), time.perf_counter()
    with torch.inference_mode():
        for first in range(0, len(sentences), 16):
            model(**tokenizer(sentences[first : first + 16], padding=True, truncation=True, return_tensors="pt"))
    return len(sentences) / (time.perf_counter() - start)


def altlex(bench: Bench, parts: Iterable[str] = ("dev", "gold")) -> None:
    for part in parts:
        rows = corpora.altlex(bench.data, part)
        chances = Encoder.shipped().classify(*zip(*(corpora.joined(*row[:3]) for row in rows), strict=True))
        labels, causal = np.array([int(row[3]) for row in rows]), 1 - chances[:, 0]
        hits = (causal >= 0.5) & (labels > 0)
        record_f1(bench, f"altlex {part}", hits.sum(), (causal >= 0.5).sum(), (labels > 0).sum())
        bench.record(f"altlex {part}, direction", (chances[:, 1:].argmax(axis=1) + 1 == labels)[hits].mean())
        gaps = np.bincount((causal * 10).astype(int), weights=causal - (labels > 0))
        bench.record(f"altlex {part}, expected calibration error", np.abs(gaps).sum() / len(rows))


def record_f1(bench: Bench, name: str, hits: float, predicted: float, annotated: float) -> None:
    bench.record(f"{name}, precision", hits / predicted)
    bench.record(f"{name}, recall", hits / annotated)
    bench.record(f"{name}, F1", 2 * hits / (predicted + annotated))


def semeval(bench: Bench) -> None:
    rows = pl.read_csv(bench.data / "causal_spans" / "semeval" / "train.csv")
    predicted = set(detected(bench, "semeval", rows["text"])["document"])
    causal = set((rows["seq_label"] == 1).arg_true())
    record_f1(bench, "SemEval sentences", len(predicted & causal), len(predicted), len(causal))


def marked(bench: Bench, corpus: str, arguments: str = "arguments") -> dict[int, list[Relation]]:
    """Each document's relations, with every role as the span from its first conjunct to its last."""
    rows = altlexdb.sql(
        f"""
        select name::int, relation_id, role, min(part.start_char), max(part.end_char)
        from (
            select relation_id, role, start_char, end_char from {arguments}
            union all select relation_id, 'connective', start_char, end_char from relations
        ) as part
        join relations using (relation_id) join sentences using (sentence_id) join documents using (document_id)
        where corpus = ? group by all
        """,
        [corpus],
        db=bench.db,
    )
    documents: dict[int, dict[int, Relation]] = {}
    for document, relation, role, start, end in rows.iter_rows():
        documents.setdefault(document, {}).setdefault(relation, {})[role] = (start, end)
    return {document: list(relations.values()) for document, relations in documents.items()}


def overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def news(bench: Bench) -> None:
    path = bench.data / "causal_spans" / "news" / "dev_subtask2_grouped.csv"
    sentences = [sentence for sentence in corpora.news(path) if sentence.relations]
    detected(bench, "news", (sentence.text for sentence in sentences))
    annotated = {
        number: [
            {role: getattr(relation, role)[0] for role in ("cause", "effect", "connective") if getattr(relation, role)}
            for relation in sentence.relations
        ]
        for number, sentence in enumerate(sentences)
    }
    signalled = [number for number, relations in annotated.items() if any("connective" in one for one in relations)]

    def characters(relations: dict[int, list[Relation]], numbers: list[int]) -> set[tuple[int, str, int]]:
        spans = [(n, role, span) for n in numbers for one in relations.get(n, []) for role, span in one.items()]
        return {(n, role, place) for n, role, span in spans if role != "connective" for place in range(*span)}

    for source, arguments in (("learned", "arguments"), ("parse rules", "parse_arguments('relations')")):
        predicted = marked(bench, "news", arguments)
        for numbers in (signalled, list(annotated)):
            ours, theirs = characters(predicted, numbers), characters(annotated, numbers)
            name = f"news, {len(numbers)} sentences, {source}, characters"
            record_f1(bench, name, len(ours & theirs), len(ours), len(theirs))
        counts = sum(span_counts(predicted.get(number, []), relations) for number, relations in annotated.items())
        bench.record(f"news, {source}, span F1", 2 * counts[0] / (2 * counts[0] + counts[1]))


def span_counts(predicted: list[Relation], annotated: list[Relation]) -> np.ndarray:
    """Exact spans and errors, as in the shared task's FairEval: an inexact overlap is one error and not two.

    Relations are paired so that most spans are exact. Here a surplus relation counts as errors too.
    """

    def counts(ours: Relation, theirs: Relation) -> tuple[int, int]:
        shared = [role for role in ours.keys() & theirs.keys() if overlap(ours[role], theirs[role])]
        exact = sum(ours[role] == theirs[role] for role in shared)
        return exact, len(ours) + len(theirs) - len(shared) - exact

    ours, theirs = zip(*zip_longest(predicted, annotated, fillvalue={}), strict=True)
    table = np.array([[counts(one, other) for other in theirs] for one in ours])
    return table[linear_sum_assignment(table[..., 1] - 10 * table[..., 0])].sum(axis=0)


def sciclaim(bench: Bench) -> None:
    paths = sorted((bench.data / "causal_spans" / "sciclaim").glob("*_*.json"))
    # Half of the claims come only as tokens.
    claims = [{"text": " ".join(claim["tokens"])} | claim for path in paths for claim in json.loads(path.read_text())]
    relations = detected(bench, "sciclaim", (claim["text"] for claim in claims))
    relations = relations.drop_nulls(["cause_start", "effect_start"])
    signs = {"q+": "promotes", "q-": "suppresses"}
    total, right = 0, []
    for number, claim in enumerate(claims):
        tokens, end = [], 0
        for token in claim["tokens"]:
            start = max(claim["text"].find(token, end), end)
            tokens.append((start, end := start + len(token)))
        spans = [(tokens[entity["start"]][0], tokens[entity["end"] - 1][1]) for entity in claim["entities"]]
        own = relations.filter(document=number).to_dicts()
        for signed in (relation for relation in claim["relations"] if relation["type"] in signs):
            total += 1
            right += [
                row["polarity"] == signs[signed["type"]]
                for row in own
                if overlap((row["cause_start"], row["cause_end"]), spans[signed["head"]])
                and overlap((row["effect_start"], row["effect_end"]), spans[signed["tail"]])
            ][:1]
    bench.record("sciclaim, signed relations covered", len(right) / total)
    bench.record("sciclaim, signs right", np.mean(right))
