"""Gathers the labelled examples, and cleans the distant labels."""

import csv
import random
import re
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from altlexdb.models.encoder_fitting import TARGETS, UNKNOWN, Example, Mark
from altlexdb.models.encoder_words import LABELS, MAX_WORDS, WORD, words_around
from recipes.encoder import corpora, written
from recipes.encoder.annotations import Annotated, Relation, exact_print, example, fingerprint, held_out
from recipes.encoder.variations import reworded

NEWS = Path("causal_spans/news/train_subtask2_grouped.csv")
RANGE = re.compile(r"(\d+)-(\d+)")
REASON = re.compile(
    r"\b(because|due\b|owing|thanks|result(s|ed|ing)? (of|from)|consequence of|response to"
    r"|(caused|prompted) by|since|in order|given|citing)"
)
RESULT = re.compile(
    r"\b(so$|so that|thus|hence|there(fore|by)|consequently|accordingly|caus|result|le(ad|d)"
    r"|forc|subsequently|making|allowing|enabl|prompted)"
)
# Phrases that are connectives wherever the distant labels call them causal.
CERTAIN = re.compile(
    r"because( of)?|due to|caused by|(led|leading|leads?) to|as a result of|thus|therefore|hence"
    r"|result(s|ed|ing) (in|from)|causing|consequently|thereby|so that|owing to|in response to"
)
# A distant label says little about these: they were aligned with themselves or with "or".
AMBIGUOUS = re.compile(r"as|since|after|following|when|so|given")
# A sentence without any of these stems is taken to state no relation.
CUES = re.compile(
    r"\b(because|caus|due|owing|result|consequen|effect|affect|reason|thus|hence|there(fore|by)|so\b"
    r"|since|after|following|when|lead|led\b|forc|mak|allow|enabl|prevent|protect|reduc|increas"
    r"|induc|produc|generat|creat|trigger|spark|prompt|respons|thanks|why|mean|help|kill|destroy"
    r"|damag|die|left|leav|brought|bring|giv|gave|contribut|influenc|inspir|improv|stop|factor"
    r"|attribut|aris|stem|drive|promot|inhibit|stimul|lower|rais|accordingly|associated|risk)"
    r"|, as\b|^as\b|\bas (it|he|they|she|there)\b|\bfor \w+ing\b|, \w+ing\b",
    re.I,
)


def given(text: str, start: int, end: int) -> Example:
    """A sentence of which nothing is known yet, with one marked phrase."""
    words, (first, last) = words_around(text, start, end)
    return Example(words, [UNKNOWN] * len(words), [Mark(first, last)] if first < last else [])


def distant(data: Path) -> Iterator[Example]:
    """Each side of the published pairs, labelled only where the distant label can be trusted."""
    for label, *row in corpora.altlex(data, "train_bootstrapped"):
        for side, other in ((row[:3], row[4].lower()), (row[3:], row[1].lower())):
            item, phrase = given(*corpora.joined(*side)), side[1].lower()
            directions = [
                name
                for text in (phrase, other)
                for name, pattern in (("reason", REASON), ("result", RESULT))
                if pattern.search(text)
            ]
            for mark in item.marks:
                if label == "0" and not (directions or AMBIGUOUS.fullmatch(phrase)):
                    mark.phrase = mark.relation = TARGETS["none"]
                elif label == "1" and directions and not re.search(r"\bso (?!that|as|in)", phrase):
                    mark.phrase = TARGETS[directions[0]]
                    if CERTAIN.fullmatch(phrase):
                        mark.relation = mark.phrase
                        item.proposals[mark.start : mark.end] = [1.0] * (mark.end - mark.start)
            yield item


def relabelled(sentences: dict[str, str]) -> Iterator[Example]:
    """Model-labelled ambiguous phrases. A weak one is causal as a phrase, but is no sure relation."""
    with (Path(__file__).parent / "relabelled.tsv").open() as file:
        for row in csv.DictReader(file, delimiter="\t"):
            if row["sentence"] not in sentences:
                continue
            words = WORD.findall(sentences[row["sentence"]])
            start, end = int(row["start"]), int(row["end"])
            weak, _, label = row["label"].rpartition(" ")
            mark = Mark(start, end, TARGETS[label], TARGETS[label])
            proposals = [UNKNOWN] * len(words)
            if weak:
                mark.phrase = [0.25, *(0.75 * share for share in TARGETS[label][1:])]
                mark.relation = [0.75, *(0.25 * share for share in TARGETS[label][1:])]
            else:
                proposals[start:end] = [float(label != "none")] * (end - start)
            yield Example(words, proposals, [mark])


def corrected(sentences: dict[str, str]) -> Iterator[Annotated]:
    """Wikipedia sentences whose relations are all model-labelled. The file has fingerprints and word ranges."""
    with (Path(__file__).parent / "relations.tsv").open() as file:
        for key, rows in groupby(csv.reader(file, delimiter="\t"), itemgetter(0)):
            if key not in sentences:
                continue
            offsets = [word.span() for word in WORD.finditer(sentences[key])]
            relations = [
                Relation(
                    *([(offsets[int(a)][0], offsets[int(b) - 1][1]) for a, b in RANGE.findall(cell)] for cell in cells)
                )
                for _, *cells in rows
                if cells[0]
            ]
            yield Annotated(sentences[key], relations)


def prepare(data: Path) -> dict[str, list[Example]]:
    """The examples by source. No sentence of dev or gold is among those for training."""
    dev, gold = corpora.altlex(data, "dev"), corpora.altlex(data, "gold")
    reserved = {fingerprint(" ".join(row[:3])) for row in dev + gold}

    def unique(examples: Iterator[Example]) -> dict[str, Example]:
        keyed = ((fingerprint(" ".join(item.words)), item) for item in examples)
        return {key: item for key, item in keyed if key not in reserved}

    def plain(text: str) -> Example:
        return given(text, 0, 0)

    pairs = list(distant(data))
    articles = [*corpora.wikipedia(data), *(" ".join(row[1:4]) for row in corpora.altlex(data, "train_bootstrapped"))]
    pool = unique(map(plain, corpora.wikipedia(data))) | unique(iter(pairs))
    english = [" ".join(item.words) for item in pairs[::2]]
    english += (data / "wiki_pairs" / "sentences.tsv").read_text().split("\n")
    first_sides = {fingerprint(text): text for text in (line.split("\t")[0] for line in english)}
    labelled = [item for item in pairs if item.marks and item.marks[0].phrase]
    labelled = [item for item in labelled if fingerprint(" ".join(item.words)) in pool]
    quiet = [item.words for item in pool.values() if not CUES.search(" ".join(item.words))]
    sources = {
        "news": [example(corpora.with_connectives(item)) for item in corpora.news(data / NEWS)],
        "because": list(map(example, corpora.because(data))),
        "written": list(map(example, written.written())),
        "corrected": list(map(example, corrected({exact_print(text): text for text in articles}))),
        "relabelled": list(unique(relabelled(first_sides)).values()),
    }
    sources = {
        name: [item for item in examples if not held_out(" ".join(item.words))] for name, examples in sources.items()
    } | {
        "held": [item for part in sources.values() for item in part if held_out(" ".join(item.words))],
        "templated": list(map(example, written.templated(8000, seed=0))),
        "causal": [item for item in labelled if item.marks[0].phrase != TARGETS["none"]],
        "noncausal": [item for item in labelled if item.marks[0].phrase == TARGETS["none"]][::4],
        "quiet": [Example(words, [0.0] * len(words)) for words in random.Random(0).sample(quiet, 9000)],
        "dev": [given(*corpora.joined(*row[:3])) for row in dev],
    }
    sources["reworded"] = list(reworded(sources["causal"], 15_000, random.Random(0)))
    for item, row in zip(sources["dev"], dev, strict=True):
        item.marks[0].phrase = TARGETS[LABELS[int(row[3])]]
    return {name: [item for item in examples if 0 < len(item.words) <= MAX_WORDS] for name, examples in sources.items()}
