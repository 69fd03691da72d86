"""Puts rare causal verbs into real sentences, since the published pairs have only a few common ones."""

import random
from collections.abc import Iterator, Sequence

from altlexdb.models.encoder_fitting import TARGETS, UNKNOWN, Example, Mark
from recipes.encoder.written import KIT, forms


def reworded(examples: Sequence[Example], count: int, draw: random.Random) -> Iterator[Example]:
    """Sentences whose causal verb gives way to another in the same form, which may not be causal."""
    common = {form: number for verb in ("cause", "lead to", "result in") for number, form in enumerate(forms(verb))}
    labels = dict.fromkeys(KIT["verbs"].split() + KIT["phrasal verbs"], "result")
    labels |= dict.fromkeys(KIT["reversed verbs"], "reason") | dict.fromkeys(KIT["plain verbs"].split(), "none")
    found = [
        (item.words[: mark.start], common[phrase], item.words[mark.end :])
        for item in examples
        for mark in item.marks
        if (phrase := " ".join(item.words[mark.start : mark.end])) in common and "by" not in item.words[mark.end :][:1]
    ]
    for before, form, after in draw.choices(found, k=count):
        verb = draw.choice(list(labels))
        words, target = forms(verb)[form].split(), TARGETS[labels[verb]]
        proposals = [UNKNOWN] * len(before) + [1 - target[0]] * len(words) + [UNKNOWN] * len(after)
        yield Example(before + words + after, proposals, [Mark(len(before), len(before) + len(words), target, target)])
