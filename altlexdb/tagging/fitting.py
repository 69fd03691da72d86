"""The training loop. Both taggers keep the epoch that scores best on a tenth of the training documents."""

import math
import random
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence

from altlexdb.models.hardware import DEVICE
from altlexdb.progress import log, progress
from altlexdb.tagging.bilstm import BiLstm
from altlexdb.tagging.encoder import EncoderTagger
from altlexdb.tagging.network import Features, Network
from altlexdb.tagging.units import BEGIN, OUTSIDE, Passage, to_tags

_UNREAD = -100


class Example(NamedTuple):
    features: Features
    tags: torch.Tensor


class Schedule(NamedTuple):
    """Without a number of epochs, training makes about `steps` updates, within the two bounds.

    A small corpus gets batches smaller than `batch`, so that an epoch still makes `epoch_steps` updates.
    """

    steps: int
    min_epochs: int
    max_epochs: int
    batch: int
    epoch_steps: int


BILSTM, ENCODER = Schedule(3000, 10, 20, 32, 32), Schedule(300, 3, 12, 16, 64)


def fit(network: Network, passages: Sequence[Passage], epochs: int | None, seed: int) -> None:
    """Train in place."""
    shuffler = random.Random(seed)
    passages = shuffler.sample(list(passages), len(passages))
    # A handful of documents cannot tell a good epoch from a bad one.
    checked = min(len(passages) // 10, 400) if len(passages) >= 50 else 0
    check, train = _examples(network, passages[:checked]), _examples(network, passages[checked:])
    network.to(DEVICE)
    if isinstance(network, BiLstm):
        for column, model in enumerate(network.per_label):
            groups = [{"params": model.parameters(), "lr": 3e-3, "weight_decay": 0.0}]
            loop = _Loop(network, model, _column(train, column), _column(check, column), {"only": column})
            loop.run(network.labels[column], groups, BILSTM, epochs, shuffler)
    elif isinstance(network, EncoderTagger):
        head = [weight for name, weight in network.named_parameters() if not name.startswith("encoder.")]
        # Narrow encoders need larger steps.
        rate = 5e-5 * 768 / network.encoder.config.hidden_size
        groups = [{"params": network.encoder.parameters(), "lr": rate}, {"params": head, "lr": 1e-3}]
        _Loop(network, network, train, check, {}).run("encoder", groups, ENCODER, epochs, shuffler)


def _examples(network: Network, passages: Sequence[Passage]) -> list[Example]:
    examples = []
    for passage in passages:
        windows = network.windows(passage)
        tags = to_tags([unit for units in windows for unit in units], passage.spans, network.labels)
        if passage.labels is not None:
            tags[:, [label not in passage.labels for label in network.labels]] = _UNREAD
        parts = torch.from_numpy(tags).split([len(units) for units in windows]) if windows else []
        examples += [Example(network.features(units), part) for units, part in zip(windows, parts, strict=True)]
    return examples


def _column(examples: list[Example], column: int) -> list[Example]:
    return [Example(e.features, e.tags[:, [column]]) for e in examples if e.tags[0, column] != _UNREAD]


class _Loop(NamedTuple):
    network: Network
    trained: torch.nn.Module
    train: list[Example]
    check: list[Example]
    options: dict[str, Any]

    def run(
        self, name: str, groups: list[dict[str, Any]], schedule: Schedule, epochs: int | None, shuffler: random.Random
    ) -> None:
        size = max(2, min(schedule.batch, len(self.train) // schedule.epoch_steps))
        steps = max(1, math.ceil(len(self.train) / size))
        epochs = epochs or min(max(round(schedule.steps / steps), schedule.min_epochs), schedule.max_epochs)
        total = steps * epochs
        optimizer = torch.optim.AdamW(groups, fused=True)
        rates = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda n: min((n + 1) / (0.06 * total), 1 - n / total))
        best_score, best = 0.0, None
        with progress(f"training {name}", total, "batches") as bar:
            for epoch in range(1, epochs + 1):
                self.network.train()
                for batch in self._batches(size, shuffler):
                    self._loss(batch).backward()
                    torch.nn.utils.clip_grad_norm_(self.trained.parameters(), 1.0)
                    optimizer.step()
                    optimizer.zero_grad()
                    rates.step()
                    bar.update()
                score = self._score()
                log.debug("%s, epoch %d of %d: %.4f", name, epoch, epochs, score)
                if score > best_score:
                    best_score = score
                    best = {key: w.detach().clone() for key, w in self.trained.named_parameters() if w.requires_grad}
        if best:
            self.trained.load_state_dict(best, strict=False)

    def _batches(self, size: int, shuffler: random.Random) -> Iterator[list[Example]]:
        """Windows of about the same length go together, so that little work is spent on padding."""
        ordered = sorted(self.train, key=lambda example: len(example.features[0]) * shuffler.uniform(0.8, 1.2))
        starts = list(range(0, len(ordered), size))
        shuffler.shuffle(starts)
        return (ordered[start : start + size] for start in starts)

    def _loss(self, batch: list[Example]) -> torch.Tensor:
        scores = self.network.scores([example.features for example in batch], **self.options)
        tags = pad_sequence([example.tags for example in batch], batch_first=True, padding_value=_UNREAD).to(DEVICE)
        # Dividing by a constant gives a unit the same weight in a batch of short windows as in one of long ones.
        loss = torch.nn.functional.cross_entropy(scores.flatten(0, 2), tags.flatten(), reduction="sum")
        return loss / (100 * len(batch))

    def _score(self) -> float:
        """The mean of the F1 of marked units and the F1 of span beginnings."""
        if not self.check:
            return 0.0
        sizes = [len(example.tags) for example in self.check]
        found = self.network.probabilities([example.features for example in self.check], sizes, **self.options)
        truth = np.concatenate([example.tags.numpy() for example in self.check])
        guess, truth = np.concatenate(found).argmax(-1)[truth != _UNREAD], truth[truth != _UNREAD]
        pairs = (guess != OUTSIDE, truth != OUTSIDE), (guess == BEGIN, truth == BEGIN)
        return float(np.mean([2 * (a & b).sum() / max(a.sum() + b.sum(), 1) for a, b in pairs]))
