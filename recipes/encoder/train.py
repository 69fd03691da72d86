"""Fine-tunes a small pretrained encoder on a mix of the sources."""

import json
import random
from collections import Counter
from dataclasses import replace
from pathlib import Path

import torch
from safetensors.torch import load_file
from tqdm import tqdm

from altlexdb.models.encoder_fitting import TARGETS, Example, Mark, fit
from altlexdb.models.encoder_network import Network, Shape
from altlexdb.models.encoder_words import Span, Vocabulary

Sources = dict[str, list[Example]]

# How many examples of each source an epoch draws.
MIX = {
    "news": 4200,
    "because": 700,
    "written": 900,
    "corrected": 1600,
    "relabelled": 600,
    "templated": 700,
    "reworded": 500,
    "causal": 1200,
    "noncausal": 500,
    "quiet": 1000,
}
ANNOTATED = ("news", "because", "written", "corrected", "relabelled", "templated")
# Nine of the twelve layers fit in 30 MB.
LAYERS, SHARED = 9, 5
EPOCHS = 4
# A purpose is causal as a phrase, though it is seldom annotated as a relation.
PURPOSES = ("to", "for", "in", "order")
PARTICLES = {"a", "the", "of", "to", "by", "in", "from", "that", "with", "on", "and", "which"}


class Sampler:
    """Draws epochs, adding phrases that are no connectives to the annotated sentences."""

    def __init__(self, sources: Sources, seed: int) -> None:
        self.sources, self.draw = sources, random.Random(seed)
        self.phrases = Counter(
            tuple(word.lower() for word in item.words[mark.start : mark.end])
            for name in ANNOTATED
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

    def epoch(self) -> list[Example]:
        examples = []
        for name, count in MIX.items():
            whole, rest = divmod(count, len(self.sources[name]))
            examples += self.sources[name] * whole + self.draw.sample(self.sources[name], rest)
        return list(map(self.varied, examples))


def train(sources: Sources, base: Path, seed: int) -> Network:
    """`base` is a folder that holds a Hugging Face BERT."""
    torch.manual_seed(seed)
    config = json.loads((base / "config.json").read_text())
    network = Network(Shape(config["vocab_size"], config["hidden_size"], config["num_attention_heads"], LAYERS, SHARED))
    network.load_pretrained(load_file(base / "model.safetensors"))
    sampler, vocabulary = Sampler(sources, seed), Vocabulary((base / "tokenizer.json").read_text())
    plan = [sampler.epoch() for _ in range(EPOCHS)]
    for _ in tqdm(fit(network, vocabulary, plan, rate=2e-4, batch_size=32, seed=seed), unit="steps"):
        pass
    return network
