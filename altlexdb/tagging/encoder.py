"""A pretrained encoder with one IOB2 output for each label, so that labels may overlap."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import nn

from altlexdb.tagging.network import Features, Network
from altlexdb.tagging.units import Unit

_PLACES = 6


class EncoderTagger(Network):
    def __init__(self, labels: Sequence[str], keep_parentheses: bool, encoder: Any, tokenizer: Tokenizer) -> None:
        super().__init__(labels, keep_parentheses)
        self.encoder, self.tokenizer = encoder, tokenizer
        tokenizer.no_padding()
        tokenizer.no_truncation()
        # Text such as "</s>" in a document is only text.
        tokenizer.encode_special_tokens = True
        # The word pieces' vectors are most of a multilingual encoder, and a small corpus has little to teach them.
        encoder.get_input_embeddings().requires_grad_(False)
        width = encoder.config.hidden_size
        self.max_pieces = min(getattr(encoder.config, "max_position_embeddings", 512), 512) - 2
        self.pieces, self.places = nn.Linear(2 * width, width), nn.Embedding(_PLACES**2, width)
        nn.init.normal_(self.places.weight, std=0.3)
        self.dropout, self.output = nn.Dropout(0.1), nn.Linear(width, 3 * len(labels))

    def fits(self, units: list[Unit]) -> bool:
        return len(self.tokenizer.encode(_joined(units)[0])) <= self.max_pieces

    def features(self, units: list[Unit]) -> Features:
        """The pieces, and each unit's first piece, last piece and place in them.

        A piece often holds several Japanese characters, and a span may end between them.
        """
        text, starts, ends = _joined(units)
        encoding = self.tokenizer.encode(text)
        ids = encoding.ids[: self.max_pieces]
        rows = np.array([at for at in range(len(ids)) if not encoding.special_tokens_mask[at]] or [0])
        piece_starts, piece_ends = np.array(encoding.offsets)[rows].T
        first = np.searchsorted(piece_ends, starts, side="right").clip(max=len(rows) - 1)
        last = (np.searchsorted(piece_starts, ends) - 1).clip(min=first)
        before = (starts - piece_starts[first]).clip(0, _PLACES - 1)
        after = (piece_ends[last] - ends).clip(0, _PLACES - 1)
        columns = ids, [1] * len(ids), rows[first], rows[last], before * _PLACES + after
        return tuple(torch.tensor(column) for column in columns)

    def forward(
        self, ids: torch.Tensor, mask: torch.Tensor, first: torch.Tensor, last: torch.Tensor, places: torch.Tensor
    ) -> torch.Tensor:
        states = self.encoder(input_ids=ids, attention_mask=mask).last_hidden_state
        ends = torch.cat([states.take_along_dim(piece[..., None], 1) for piece in (first, last)], dim=-1)
        hidden = nn.functional.gelu(self.pieces(self.dropout(ends)) + self.places(places))
        return self.output(hidden).unflatten(-1, (-1, 3))


def _joined(units: list[Unit]) -> tuple[str, np.ndarray, np.ndarray]:
    """The window as text, with a space wherever the original had a gap, and each unit's offsets in it."""
    gaps = [at > 0 and unit.start > units[at - 1].end for at, unit in enumerate(units)]
    parts = [
        " " * (gap or (at > 0 and "¶" in (unit.text, units[at - 1].text))) + unit.text
        for at, (gap, unit) in enumerate(zip(gaps, units, strict=True))
    ]
    ends = np.cumsum([len(part) for part in parts])
    return "".join(parts), ends - [len(unit.text) for unit in units], ends
