"""The public training data, read from the folder that the recipe is given."""

import ast
import csv
import json
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

from altlexdb.models.encoder_words import Span
from recipes.encoder.annotations import Annotated, Relation

# The news corpus counts concessions and time limits as causal; this product does not.
NOT_CAUSAL = re.compile(r"despite|(al)?though|even \w+|till|until|in spite of|while", re.I)
CONDITION = re.compile(r"if|unless|until|too|enough|without|once|should|had|(require|need|necessar)\w*", re.I)
LEADING = re.compile(r"((that|which|and|ha[sd]|have|is|are|was|were|been|may|[cw]ould|will) )+(?=\w)")
UNMARKED = re.compile(r"\W*\b(after|when|following|against)\b", re.I)
SENTENCE = re.compile(r"\S.*?(?:(?<![A-Z][a-z])(?<![A-Z])[.?!]['\"]*(?=\s+\W*[A-Z])|\n\s*\n|\Z)", re.S)


def altlex(data: Path, part: str) -> list[list[str]]:
    with zipfile.ZipFile(data / "altlex" / f"altlex_{part}.tsv.zip") as archive:
        lines = archive.read(f"altlex_{part}.tsv").decode().rstrip("\r\n").split("\r\n")
    return [line.split("\t") for line in lines[part in ("dev", "gold") :]]


def joined(before: str, phrase: str, after: str) -> tuple[str, int, int]:
    """A published item's sentence, and its phrase's offsets."""
    return f"{before} {phrase} {after}", len(before) + 1, len(before) + 1 + len(phrase)


def wikipedia(data: Path) -> Iterator[str]:
    for line in (data / "wiki_pairs" / "sentences.tsv").read_text().splitlines():
        yield from line.split("\t")[:2]
    for line in (data / "wiki_pairs" / "simple.jsonl").read_text().splitlines():
        yield from SENTENCE.findall(json.loads(line)["text"])


def tagged(markup: str) -> tuple[str, Relation]:
    """One relation of the Causal News Corpus, from its inline tags."""
    text, relation, starts = "", Relation(), {}
    for part in re.split(r"(</?(?:ARG|SIG)\d>)", markup):
        if not re.fullmatch(r"</?(?:ARG|SIG)\d>", part):
            text += part
        elif part[1] != "/":
            starts[part[1:-1]] = len(text)
        else:
            spans = {"ARG0": relation.cause, "ARG1": relation.effect}
            spans.get(part[2:-1], relation.connective).append((starts[part[2:-1]], len(text)))
    return text, relation


def news(path: Path) -> Iterator[Annotated]:
    """Every sentence with its relations as published, including those that have no signal."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        for row in csv.DictReader(file):
            pairs = list(map(tagged, ast.literal_eval(row["causal_text_w_pairs"])))
            text = pairs[0][0] if pairs else row["text"]
            yield Annotated(text, [relation for own, relation in pairs if own == text])


def with_connectives(sentence: Annotated) -> Annotated:
    """A news sentence under this product's conventions."""
    text, kept = sentence.text, []
    for relation in sentence.relations:
        if not relation.connective and relation.cause:
            # The corpus marks no signal where a temporal word or "against" carries the relation.
            start = relation.cause[0][0]
            before = text.rfind(" ", 0, max(start - 1, 0)) + 1
            if word := UNMARKED.match(text, before) or UNMARKED.match(text, start):
                relation.connective = [word.span(1)]
                relation.cause[0] = (max(start, word.end()), relation.cause[0][1])
        if relation.connective and not NOT_CAUSAL.fullmatch(text, *relation.connective[0]):
            start, end = relation.connective[0]
            leading = LEADING.match(text, start, end)
            relation.connective = [(leading.end() if leading else start, end)]
            kept.append(relation)
    return Annotated(text, kept)


def because(data: Path) -> Iterator[Annotated]:
    """BECAUSE, by sentence. Purposes, conditions and relations that lack an argument are left doubtful."""
    for path in sorted((data / "brat" / "because").glob("*/*.ann")):
        text = path.with_suffix(".txt").read_bytes().decode()
        spans: dict[str, list[Span]] = {}
        events = []
        for line in path.read_text().splitlines():
            name, body = line.split("\t")[:2]
            if name.startswith("T"):
                spans[name] = sorted((int(a), int(b)) for a, b in re.findall(r"(\d+) (\d+)", body))
            elif name.startswith("E") and not body.startswith("NonCausal"):
                events.append(dict(part.split(":") for part in body.split()))
        for sentence in SENTENCE.finditer(text):
            start, end = sentence.span()
            inside = {
                name: [(first - start, last - start) for first, last in fragments]
                for name, fragments in spans.items()
                if start <= fragments[0][0] and fragments[-1][1] <= end
            }
            relations = []
            for event in events:
                kind, trigger = next(iter(event.items()))
                cause, effect = (inside.get(event.get(role, "")) for role in ("Cause", "Effect"))
                doubtful = kind == "Purpose" or CONDITION.fullmatch(text, *spans[trigger][0])
                if trigger in inside and cause and effect and not doubtful:
                    relations.append(Relation(contiguous(inside[trigger]), cause, effect))
                elif trigger in inside:
                    relations.append(Relation(contiguous(inside[trigger])))
            yield Annotated(sentence[0], relations)


def contiguous(fragments: list[Span]) -> list[Span]:
    """The first unbroken stretch of a connective."""
    start, end = fragments[0]
    for first, last in fragments[1:]:
        end = last if first <= end + 1 else end
    return [(start, end)]
