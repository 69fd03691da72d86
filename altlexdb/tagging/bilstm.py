"""The tagger of Hanawa et al. (2017, section 4.6): for each label, a one-layer BiLSTM of 300 dimensions."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
import torch
from torch import nn

from altlexdb.tagging.network import Features, Network
from altlexdb.tagging.units import Unit

DIMENSIONS = 300
_LONGEST_JAPANESE_WORD = 8
# A word's shape is the first of these that it matches. Lower-cased words alone would hide names.
_SHAPES = [
    re.compile(shape) for shape in (r"\d+", r".*\d.*", r"[A-Z]{2,}", r"[A-Z].*", r".*[A-Z].*", r"\w+", r"(?s).*")
]


def frequent_words(windows: Sequence[list[Unit]]) -> list[str]:
    """The words that get a vector of their own. Those seen once stand in for unknown words."""
    counts = Counter(unit.text.lower() for units in windows for unit in units)
    return sorted(word for word, count in counts.items() if count > 1)


class BiLstm(Network):
    def __init__(
        self,
        labels: Sequence[str],
        keep_parentheses: bool,
        words: Sequence[str],
        vector_words: Sequence[str] = (),
        dimensions: int = DIMENSIONS,
    ) -> None:
        super().__init__(labels, keep_parentheses)
        self.words = {word: row for row, word in enumerate(words, 1)}
        self.vector_words = {word: row for row, word in enumerate(vector_words, 1)}
        # Each label learns a change to the pretrained vectors, so that they are stored only once.
        self.register_buffer("vectors", torch.zeros(len(vector_words) + 1, dimensions))
        self.per_label = nn.ModuleList(_LabelModel(len(words) + 1, dimensions) for _ in labels)

    def set_vectors(self, vectors: np.ndarray) -> None:
        self.vectors[1:] = torch.from_numpy(vectors / (vectors.std() or 1) * 0.4)

    def features(self, units: list[Unit]) -> Features:
        texts = [unit.text for unit in units]
        shapes = [next(n for n, shape in enumerate(_SHAPES, 1) if shape.fullmatch(text)) for text in texts]
        words = [self.words.get(text.lower(), 0) for text in texts]
        return torch.tensor(words), torch.tensor(shapes), torch.tensor(self._vector_rows(units))

    def _vector_rows(self, units: list[Unit]) -> list[int]:
        """A Japanese character takes the vector of the longest known word that covers it."""
        rows: list[int] = []
        while len(rows) < len(units):
            run = units[len(rows) : len(rows) + (_LONGEST_JAPANESE_WORD if self.vector_words else 1)]
            word, row, size = "", 0, 1
            for count, unit in enumerate(run, 1):
                if word and (unit.text.isascii() or word.isascii() or unit.start != run[count - 2].end):
                    break
                word += unit.text
                if known := self.vector_words.get(word) or self.vector_words.get(word.lower()):
                    row, size = known, count
            rows += [row] * size
        return rows

    def forward(
        self, words: torch.Tensor, shapes: torch.Tensor, vectors: torch.Tensor, only: int | None = None
    ) -> torch.Tensor:
        models = self.per_label if only is None else [self.per_label[only]]
        return torch.stack([model(words, shapes, self.vectors[vectors]) for model in models], dim=2)


class _LabelModel(nn.Module):
    def __init__(self, words: int, dimensions: int) -> None:
        super().__init__()
        self.words, self.shapes = nn.Embedding(words, dimensions), nn.Embedding(len(_SHAPES) + 1, dimensions)
        nn.init.normal_(self.words.weight, std=0.1)
        nn.init.normal_(self.shapes.weight, std=0.3)
        self.rightward = nn.LSTM(dimensions, DIMENSIONS, batch_first=True)
        self.leftward = nn.LSTM(dimensions, DIMENSIONS, batch_first=True)
        self.dropout, self.output = nn.Dropout(0.5), nn.Linear(2 * DIMENSIONS, 3)

    def forward(self, words: torch.Tensor, shapes: torch.Tensor, vectors: torch.Tensor) -> torch.Tensor:
        if self.training:
            words = words * (torch.rand_like(words, dtype=torch.float) > 0.05)
        inputs = self.dropout(self.words(words) + self.shapes(shapes) + vectors)
        # Reversing each window up to its padding avoids packed sequences, which train far more slowly on a CPU.
        places = torch.arange(words.shape[1], device=words.device)
        backwards = (((shapes > 0).sum(1, keepdim=True) - 1 - places) % len(places))[..., None]
        leftward = self.leftward(inputs.take_along_dim(backwards, 1))[0].take_along_dim(backwards, 1)
        return self.output(self.dropout(torch.cat([self.rightward(inputs)[0], leftward], dim=-1)))
