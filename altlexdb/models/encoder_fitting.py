"""The encoder's training loop. Any target may be missing, so unlike corpora can train one model."""

import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from altlexdb.models import encoder_words as reading
from altlexdb.models.encoder_network import Network
from altlexdb.models.encoder_words import OUTPUTS, PHRASE, RELATION, ROLE, SEPARATOR, Vocabulary
from altlexdb.models.hardware import DEVICE, autocast

UNKNOWN = -1.0
TARGETS = {
    "none": (1.0, 0.0, 0.0),
    "reason": (0.0, 1.0, 0.0),
    "result": (0.0, 0.0, 1.0),
    "causal": (0.0, 0.5, 0.5),
}
# New layers start from noise, so they learn faster than the pretrained ones.
HEAD_SPEEDUP = 10
WARM_UP = 0.06
# A network is asked about every phrase that it gives this chance of being a connective.
WORTH_ASKING = 0.03


@dataclass
class Mark:
    """A range of words, with probabilities over `LABELS`, and for each word over `ROLES`."""

    start: int
    end: int
    phrase: Sequence[float] | None = None
    relation: Sequence[float] | None = None
    roles: Sequence[Sequence[float]] | None = None
    separators: Sequence[float] | None = None


@dataclass
class Example:
    """A sentence, each word's probability of being in a connective (or UNKNOWN), and its marks."""

    words: list[str]
    proposals: list[float]
    marks: list[Mark] = field(default_factory=list)


def collate(examples: Sequence[Example], vocabulary: Vocabulary) -> dict[str, Tensor]:
    """Padded inputs and targets. A word's targets sit on its first piece; zeros teach nothing."""
    encoded = [vocabulary.encode(example.words) for example in examples]
    length = max(len(ids) for ids, _ in encoded)
    marks = [(row, mark) for row, example in enumerate(examples) for mark in example.marks]
    batch = {
        "ids": np.zeros((len(examples), length), np.int64),
        "present": np.zeros((len(examples), length), bool),
        "proposals": np.full((len(examples), length), UNKNOWN, np.float32),
        "rows": np.array([row for row, _ in marks], np.int64),
        "places": np.zeros((len(marks), length), np.int64),
        "pooling": np.zeros((len(marks), length, 1), np.float32),
        "labels": np.zeros((len(marks), OUTPUTS), np.float32),
        "roles": np.zeros((len(marks), length, 3), np.float32),
        "separators": np.full((len(marks), length), UNKNOWN, np.float32),
    }
    for row, (ids, firsts) in enumerate(encoded):
        batch["ids"][row, : len(ids)] = ids
        batch["present"][row, : len(ids)] = True
        batch["proposals"][row, firsts[:-1]] = examples[row].proposals
    for number, (row, mark) in enumerate(marks):
        firsts = encoded[row][1]
        batch["places"][number] = reading.places(length, firsts[mark.start], firsts[mark.end])
        batch["pooling"][number, firsts[mark.start : mark.end]] = 1 / (mark.end - mark.start)
        batch["labels"][number, PHRASE] = mark.phrase or 0
        batch["labels"][number, RELATION] = mark.relation or 0
        batch["roles"][number, firsts[:-1]] = mark.roles or 0
        batch["separators"][number, firsts[:-1]] = mark.separators or UNKNOWN
    return {name: torch.from_numpy(array).to(DEVICE) for name, array in batch.items()}


def forward(network: Network, batch: dict[str, Tensor]) -> tuple[Tensor, Tensor, Tensor]:
    """Logits: of each piece as a connective, of each mark, and of each piece under each mark."""
    with autocast():
        hidden, proposals = network.propose(batch["ids"], batch["present"])
        rows = batch["rows"]
        logits = network.classify(hidden[rows], batch["present"][rows], batch["places"]).float()
    return proposals.float(), (logits * batch["pooling"]).sum(dim=1), logits


def loss(network: Network, batch: dict[str, Tensor]) -> Tensor:
    def binary(logits: Tensor, targets: Tensor) -> Tensor:
        known = (targets != UNKNOWN).float()
        return functional.binary_cross_entropy_with_logits(logits, targets, known, reduction="sum")

    def among(logits: Tensor, targets: Tensor) -> Tensor:
        return -(targets * logits.log_softmax(dim=-1)).sum()

    proposals, pooled, logits = forward(network, batch)
    total = (
        0.5 * binary(proposals, batch["proposals"])
        + among(pooled[:, PHRASE], batch["labels"][:, PHRASE])
        + among(pooled[:, RELATION], batch["labels"][:, RELATION])
        + 0.15 * among(logits[..., ROLE], batch["roles"])
        + 0.3 * binary(logits[..., SEPARATOR], batch["separators"])
    )
    return total / len(proposals)


def batches(examples: Sequence[Example], size: int, draw: random.Random) -> Iterator[list[Example]]:
    """One epoch, in random batches of sentences whose lengths are roughly alike."""
    ordered = sorted(examples, key=lambda example: len(example.words) * draw.uniform(0.85, 1.15))
    starts = range(0, len(ordered), size)
    for start in draw.sample(starts, len(starts)):
        yield ordered[start : start + size]


def fit(
    network: Network,
    vocabulary: Vocabulary,
    epochs: Sequence[Sequence[Example]],
    *,
    rate: float,
    batch_size: int,
    seed: int,
) -> Iterator[float]:
    """Train on each list of examples in turn, yielding every step's loss."""
    torch.manual_seed(seed)
    draw = random.Random(seed)
    network.to(DEVICE).train()
    # Words that training never sees then stay beside their synonyms, which keeps the class of connectives open.
    network.pieces.requires_grad_(False)
    heads = [value for name, value in network.named_parameters() if name.startswith("head_")]
    body = [value for name, value in network.named_parameters() if not name.startswith("head_")]
    optimiser = torch.optim.AdamW([{"params": body}, {"params": heads, "lr": rate * HEAD_SPEEDUP}], lr=rate, fused=True)
    steps = sum(math.ceil(len(examples) / batch_size) for examples in epochs)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (WARM_UP * steps), 1 - step / steps)
    )
    for chosen in (chosen for examples in epochs for chosen in batches(examples, batch_size, draw)):
        error = loss(network, collate(chosen, vocabulary))
        error.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        yield error.item()
    network.eval()


@torch.no_grad()
def opinions(examples: Sequence[Example], network: Network, vocabulary: Vocabulary) -> list[Example]:
    """One batch as the network would label it: first the given marks, then those that it proposes."""

    def rounded(values: Tensor) -> list:
        return values.double().round(decimals=2).tolist()

    network.to(DEVICE).eval()
    firsts = [vocabulary.encode(example.words)[1][:-1] for example in examples]
    batch = collate([replace(example, marks=[]) for example in examples], vocabulary)
    with autocast():
        scores = network.propose(batch["ids"], batch["present"])[1].float().sigmoid().cpu().numpy()
    proposed = [reading.proposed_spans(scores[row, first], WORTH_ASKING) for row, first in enumerate(firsts)]
    results = []
    for example, spans in zip(examples, proposed, strict=True):
        asked = dict.fromkeys([(mark.start, mark.end) for mark in example.marks] + spans)
        results.append(Example(example.words, [0.0] * len(example.words), [Mark(*span) for span in asked]))

    _, pooled, logits = forward(network, collate(results, vocabulary))
    phrases, relations = (rounded(pooled[:, head].softmax(-1)) for head in (PHRASE, RELATION))
    roles, separators = logits[..., ROLE].softmax(-1), logits[..., SEPARATOR].sigmoid()
    for number, (row, mark) in enumerate((row, mark) for row, result in enumerate(results) for mark in result.marks):
        mark.phrase, mark.relation = phrases[number], relations[number]
        causal = round(1 - relations[number][0], 2)
        if (mark.start, mark.end) in proposed[row]:
            results[row].proposals[mark.start : mark.end] = [causal] * (mark.end - mark.start)
            if causal > 0.2:
                mark.roles = rounded(roles[number, firsts[row]])
                mark.separators = rounded(separators[number, firsts[row]])
    return results
