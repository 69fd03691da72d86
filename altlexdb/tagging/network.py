"""What both taggers share: passages go in as windows of units, and spans come out."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
import torch
from safetensors.torch import load, save
from torch.nn.utils.rnn import pad_sequence

from altlexdb.models.hardware import DEVICE, autocast
from altlexdb.tagging.units import Passage, Span, Unit, cut_units, cut_windows, to_spans

_BATCH = 8

# A network's input for one window: tensors whose first dimension is padded to make a batch.
Features = tuple[torch.Tensor, ...]


class Network(torch.nn.Module):
    """`forward` takes padded features, and gives scores of O, B and I for each window, unit and label."""

    def __init__(self, labels: Sequence[str], keep_parentheses: bool) -> None:
        super().__init__()
        self.labels, self.keep_parentheses = list(labels), keep_parentheses

    def features(self, units: list[Unit]) -> Features:
        raise NotImplementedError

    def fits(self, units: list[Unit]) -> bool:
        return True

    def windows(self, passage: Passage) -> list[list[Unit]]:
        return list(cut_windows(cut_units(passage, self.keep_parentheses), self.fits))

    def scores(self, windows: Sequence[Features], **options: Any) -> torch.Tensor:
        """The scores of one batch. Zero pads every feature."""
        batch = [pad_sequence(list(feature), batch_first=True).to(DEVICE) for feature in zip(*windows, strict=True)]
        with autocast():
            return self(*batch, **options).float()

    def probabilities(self, windows: Sequence[Features], sizes: Sequence[int], **options: Any) -> list[np.ndarray]:
        """For each window, the probabilities of its `size` units' tags."""
        self.to(DEVICE).eval()
        order = sorted(range(len(windows)), key=sizes.__getitem__)
        found = {}
        with torch.inference_mode():
            for start in range(0, len(order), _BATCH):
                batch = order[start : start + _BATCH]
                scores = self.scores([windows[at] for at in batch], **options).softmax(-1).cpu().numpy()
                found.update({at: rows[: sizes[at]] for at, rows in zip(batch, scores, strict=True)})
        return [found[at] for at in range(len(windows))]

    def tag(self, passages: Sequence[Passage]) -> list[list[Span]]:
        """Each passage's spans, with offsets in its original text."""
        cut = [self.windows(passage) for passage in passages]
        windows = list(chain.from_iterable(cut))
        found = iter(self.probabilities([self.features(w) for w in windows], [len(w) for w in windows]))
        return [
            to_spans(list(chain.from_iterable(parts)), np.concatenate([next(found) for _ in parts]), self.labels)
            if parts
            else []
            for parts in cut
        ]

    def weights(self) -> bytes:
        """The weights as safetensors, in half precision."""
        return save({name: tensor.cpu().half().contiguous() for name, tensor in self.state_dict().items()})

    def load_weights(self, content: bytes) -> None:
        self.load_state_dict(load(content))
