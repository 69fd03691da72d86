"""Fine-tune the shipped encoder on a user's labels."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from altlexdb.models.encoder import SETTINGS, TOKENIZER, Encoder
from altlexdb.models.encoder_words import words_around
from altlexdb.progress import progress

if TYPE_CHECKING:
    from altlexdb.models.encoder_network import Network

RATE = 1e-4
BATCH_SIZE = 16
# A few labels are repeated up to this many steps, or they would leave the model as it was.
FEWEST_STEPS = 40


def exported(network: "Network", tokenizer: bytes, settings: Mapping[str, Any], dither: bool = False) -> Encoder:
    """A trained network as a model that runs without torch."""
    from altlexdb.models.encoder_graphs import write_graphs

    weights = {name: value.cpu().numpy() for name, value in network.state_dict().items()}
    described = json.dumps({**settings, "shape": asdict(network.shape)}, indent=1).encode()
    return Encoder({**write_graphs(weights, network.shape, dither), TOKENIZER: tokenizer, SETTINGS: described})


def restored(encoder: Encoder) -> "Network":
    """A model as a network that can be trained further."""
    import torch

    from altlexdb.models.encoder_graphs import read_weights
    from altlexdb.models.encoder_network import Network, Shape

    network = Network(Shape(**encoder.settings["shape"]))
    network.load_state_dict({name: torch.tensor(value) for name, value in read_weights(encoder.files).items()})
    return network


def fine_tune(
    texts: Sequence[str],
    starts: Sequence[int],
    ends: Sequence[int],
    labels: Sequence[str],
    *,
    epochs: int = 3,
    seed: int = 0,
) -> Encoder:
    """Teach the model one label for a phrase in each sentence: none, reason, result or causal (either direction).

    The labels say nothing of arguments or of the sentences' other connectives. For those the model is
    held to what it predicted before, so that it does not forget them.
    """
    from altlexdb.models.encoder_fitting import TARGETS, Example, Mark, fit, opinions

    base = Encoder.shipped()
    network = restored(base)
    marked = zip(map(words_around, texts, starts, ends), labels, strict=True)
    usable = [
        (Example(words, [0.0] * len(words), [Mark(*span)]), label)
        for (words, span), label in marked
        if span[0] < span[1]
    ]
    groups = ([example for example, _ in usable[at : at + BATCH_SIZE]] for at in range(0, len(usable), BATCH_SIZE))
    examples = [example for group in groups for example in opinions(group, network, base.vocabulary)]
    for example, (_, label) in zip(examples, usable, strict=True):
        given, *others = example.marks
        given.phrase = given.relation = TARGETS[label]
        example.marks = [given, *(mark for mark in others if mark.end <= given.start or mark.start >= given.end)]
        example.proposals[given.start : given.end] = [float(label != "none")] * (given.end - given.start)
    steps = math.ceil(len(examples) / BATCH_SIZE)
    epochs = max(epochs, math.ceil(FEWEST_STEPS / steps))
    with progress("fine-tuning", epochs * steps, "steps") as bar:
        for _ in fit(network, base.vocabulary, [examples] * epochs, rate=RATE, batch_size=BATCH_SIZE, seed=seed):
            bar.update()
    # The shipped model's calibration does not hold for other weights.
    settings = base.settings | {"phrase_scaling": [1, 0], "relation_scaling": [1, 0]}
    return exported(network, base.files[TOKENIZER], settings, dither=True)
