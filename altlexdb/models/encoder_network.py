"""The encoder in torch, for training.

Its lower layers read a sentence once and propose connectives. Its upper layers then read the
sentence again for each proposal, with that phrase marked, and classify it and tag its arguments.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from altlexdb.models.encoder_words import OUTPUTS, REACH

DROPOUT = 0.1
POSITIONS = 512


@dataclass(frozen=True)
class Shape:
    """A network's size. The first `shared` layers run once for each sentence."""

    pieces: int
    width: int
    heads: int
    layers: int
    shared: int


class Layer(nn.Module):
    """One BERT layer."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.heads = shape.heads
        self.attend = nn.Linear(shape.width, 3 * shape.width)
        self.mix = nn.Linear(shape.width, shape.width)
        self.mix_norm = nn.LayerNorm(shape.width)
        self.expand = nn.Linear(shape.width, 4 * shape.width)
        self.shrink = nn.Linear(4 * shape.width, shape.width)
        self.shrink_norm = nn.LayerNorm(shape.width)
        self.dropout = nn.Dropout(DROPOUT)

    def forward(self, hidden: Tensor, present: Tensor) -> Tensor:
        parts = self.attend(hidden).unflatten(-1, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        query, key, value = parts.unbind()
        # On sentences this short, torch's fused attention trains slower on a CPU.
        scores = (query * query.shape[-1] ** -0.5) @ key.transpose(-1, -2)
        context = scores.masked_fill(~present[:, None, None], -1e4).softmax(-1).to(value.dtype) @ value
        hidden = self.mix_norm(hidden + self.dropout(self.mix(context.transpose(1, 2).flatten(2))))
        change = self.shrink(functional.gelu(self.expand(hidden)))
        return self.shrink_norm(hidden + self.dropout(change))


class Network(nn.Module):
    """A BERT encoder with a proposer in its middle and a classifier on top."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.pieces = nn.Embedding(shape.pieces, shape.width)
        self.positions = nn.Embedding(POSITIONS, shape.width)
        self.norm = nn.LayerNorm(shape.width)
        self.layers = nn.ModuleList(Layer(shape) for _ in range(shape.layers))
        self.head_hidden = nn.Linear(shape.width, shape.width)
        self.head_proposer = nn.Linear(shape.width, 1)
        self.head_places = nn.Embedding(2 * REACH + 1, shape.width)
        self.head_classifier = nn.Linear(shape.width, OUTPUTS)
        self.dropout = nn.Dropout(DROPOUT)
        # Only the phrase itself starts with a mark, so the pretrained layers are barely disturbed.
        nn.init.zeros_(self.head_places.weight)
        nn.init.normal_(self.head_places.weight[REACH], std=0.2)

    def propose(self, ids: Tensor, present: Tensor) -> tuple[Tensor, Tensor]:
        """The shared layers' states, and each piece's logit of being in a connective."""
        hidden = self.dropout(self.norm(self.pieces(ids) + self.positions.weight[: ids.shape[1]]))
        for layer in self.layers[: self.shape.shared]:
            hidden = layer(hidden, present)
        return hidden, self.head_proposer(functional.gelu(self.head_hidden(hidden)))[..., 0]

    def classify(self, hidden: Tensor, present: Tensor, places: Tensor) -> Tensor:
        """Each piece's outputs, given where the marked phrase is."""
        hidden = hidden + self.head_places(places)
        for layer in self.layers[self.shape.shared :]:
            hidden = layer(hidden, present)
        return self.head_classifier(self.dropout(hidden))

    def load_pretrained(self, given: Mapping[str, Tensor]) -> None:
        """Take the embeddings and the lowest layers of a Hugging Face BERT."""
        state = {
            "pieces.weight": given["embeddings.word_embeddings.weight"],
            "positions.weight": given["embeddings.position_embeddings.weight"]
            + given["embeddings.token_type_embeddings.weight"][0],
        }
        sources = {
            "attend": [f"attention.self.{part}" for part in ("query", "key", "value")],
            "mix": ["attention.output.dense"],
            "mix_norm": ["attention.output.LayerNorm"],
            "expand": ["intermediate.dense"],
            "shrink": ["output.dense"],
            "shrink_norm": ["output.LayerNorm"],
        }
        for kind in ("weight", "bias"):
            state[f"norm.{kind}"] = given[f"embeddings.LayerNorm.{kind}"]
            for number in range(self.shape.layers):
                for name, parts in sources.items():
                    state[f"layers.{number}.{name}.{kind}"] = torch.cat(
                        [given[f"encoder.layer.{number}.{part}.{kind}"] for part in parts]
                    )
        self.load_state_dict(state, strict=False)
