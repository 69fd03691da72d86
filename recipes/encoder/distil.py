"""Trains large teachers on the labelled examples, and a small student on what they say."""

import json
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch
from safetensors.torch import load_file

from altlexdb.models.encoder_fitting import TARGETS, Example, Mark, fit, opinions
from altlexdb.models.encoder_network import Network, Shape
from altlexdb.models.encoder_words import Span, Vocabulary

Sources = dict[str, list[Example]]

# How many examples of each source an epoch draws. The rest of a student's epoch is the pool.
TEACHER_MIX = {
    "news": 2800,
    "because": 1200,
    "written": 1400,
    "corrected": 2000,
    "relabelled": 900,
    "templated": 900,
    "causal": 1200,
    "noncausal": 1000,
    "quiet": 1500,
}
DISTANT_MIX = {"published causal": 1500, "published noncausal": 3500}
STUDENT_MIX = {"news": 5600, "because": 1200, "written": 3000, "corrected": 3000, "relabelled": 1200, "templated": 3000}
# The say that the teacher of the published labels has in whether a given phrase is causal.
DISTANT_WEIGHT = 1 / 3
# A purpose is causal as a phrase, though it is seldom annotated as a relation.
PURPOSES = ("to", "for", "in", "order")
PARTICLES = {"a", "the", "of", "to", "by", "in", "from", "that", "with", "on", "and", "which"}


def pretrained(folder: Path, layers: int, shared: int) -> tuple[Network, Vocabulary]:
    config = json.loads((folder / "config.json").read_text())
    sizes = config["vocab_size"], config["hidden_size"], config["num_attention_heads"]
    network = Network(Shape(*sizes, layers, shared))
    network.load_pretrained(load_file(folder / "model.safetensors"))
    return network, Vocabulary((folder / "tokenizer.json").read_text())


class Sampler:
    """Draws epochs, adding phrases that are no connectives to the annotated sentences."""

    def __init__(self, sources: Sources, seed: int) -> None:
        self.sources, self.draw = sources, random.Random(seed)
        self.phrases = Counter(
            tuple(word.lower() for word in item.words[mark.start : mark.end])
            for name in STUDENT_MIX
            for item in sources[name]
            for mark in item.marks
        )

    def decoys(self, item: Example) -> list[Span]:
        """Phrases that are connectives elsewhere, and one random phrase."""
        words = [word.lower() for word in item.words]
        spans = [
            (start, end)
            for start in range(len(words))
            for end in range(start + 1, min(start + 3, len(words)) + 1)
            if self.phrases[tuple(words[start:end])]
        ]
        start = self.draw.randrange(len(words))
        spans = self.draw.sample(spans, min(len(spans), 2))
        return [*spans, (start, min(start + self.draw.choice([1, 1, 2]), len(words)))]

    def varied(self, item: Example) -> Example:
        """The proposer's spans will not be exact, so some marks gain or lose a word."""
        marks = list(item.marks)
        for number, mark in enumerate(item.marks):
            start, end = mark.start, mark.end + self.draw.choice([-1, 1])
            if mark.roles and self.draw.random() < 0.1 and start < end <= len(item.words):
                marks[number] = replace(mark, end=end, phrase=None)
            # The published labels may list a connective's words one by one.
            word = self.draw.randrange(mark.start, mark.end)
            if mark.end - mark.start > 1 and item.words[word].lower() not in PARTICLES:
                marks.append(Mark(word, word + 1, mark.phrase))
        marks += [
            Mark(start, end, None if item.words[start].lower() in PURPOSES else TARGETS["none"], TARGETS["none"])
            for start, end in (self.decoys(item) if min(item.proposals) >= 0 else [])
            if not any(item.proposals[start:end])
        ]
        return replace(item, marks=marks)

    def epoch(self, mix: dict[str, int]) -> list[Example]:
        examples = []
        for name, count in mix.items():
            whole, rest = divmod(count, len(self.sources[name]))
            examples += self.sources[name] * whole + self.draw.sample(self.sources[name], rest)
        return list(map(self.varied, examples))


def train_teacher(sources: Sources, base: Path, mix: dict[str, int], seed: int, epochs: int = 6) -> Network:
    torch.manual_seed(seed)
    network, vocabulary = pretrained(base, layers=24, shared=14)
    sampler = Sampler(sources, seed)
    plan = [sampler.epoch(mix) for _ in range(epochs)]
    list(fit(network, vocabulary, plan, rate=2e-5, batch_size=48, seed=seed))
    return network


def taught(
    items: Sequence[Example], teachers: Sequence[Network], distant: Network, base: Path, sampler: Sampler
) -> list[Example]:
    """The teachers' labels for each sentence's given phrase, for those that they propose, and for a decoy."""
    vocabulary = Vocabulary((base / "tokenizer.json").read_text())
    asked = [replace(item, marks=[*item.marks, Mark(*sampler.decoys(item)[0])]) for item in items]
    labelled = opinions(asked, teachers, vocabulary)
    for item, other in zip(labelled, opinions(labelled, [distant], vocabulary), strict=True):
        for mark, second in zip(item.marks, other.marks, strict=False):
            none, reason, result = mark.phrase
            causal = 1 - (1 - DISTANT_WEIGHT) * none - DISTANT_WEIGHT * second.phrase[0]
            share = (reason + 0.005) / (reason + result + 0.01)
            mark.phrase = [1 - causal, causal * share, causal * (1 - share)]
    return labelled


def train_student(
    sources: Sources, base: Path, *, layers: int, shared: int, epochs: int, rate: float, seed: int
) -> Network:
    torch.manual_seed(seed)
    network, vocabulary = pretrained(base, layers, shared)
    sampler = Sampler(sources, seed)
    # Most sentences hold nothing causal, so an epoch takes only a share of those.
    lively = [item for item in sources["taught"] if max(item.proposals) > 0.1]
    dull = [item for item in sources["taught"] if max(item.proposals) <= 0.1]
    plan = [sampler.epoch(STUDENT_MIX) + lively + sampler.draw.sample(dull, len(dull) // 2) for _ in range(epochs)]
    list(fit(network, vocabulary, plan, rate=rate, batch_size=256, seed=seed))
    return network
