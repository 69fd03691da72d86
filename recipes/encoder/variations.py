"""New sentences for the teachers to label. The student needs far more news and rare verbs than there are."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence

from altlexdb.models.encoder_fitting import Example
from recipes.encoder.written import KIT, forms


def spliced(examples: Sequence[Example], count: int, draw: random.Random) -> Iterator[list[str]]:
    """The start of one sentence and the end of another, joined at a word that both have."""
    places = defaultdict(list)
    for item in examples:
        for place, word in enumerate(item.words):
            places[word].append((item.words, place))
    for item in draw.choices(examples, k=count):
        place = draw.randrange(len(item.words))
        other, start = draw.choice(places[item.words[place]])
        yield item.words[:place] + other[start:]


def reworded(examples: Sequence[Example], count: int, draw: random.Random) -> Iterator[list[str]]:
    """Sentences whose common causal verb gives way to a rarer one, in the same form."""
    common = {form: number for verb in ("cause", "lead to", "result in") for number, form in enumerate(forms(verb))}
    verbs = KIT["verbs"].split() + KIT["phrasal verbs"] + KIT["reversed verbs"] + KIT["plain verbs"].split()
    found = [
        (item.words, mark, common[phrase])
        for item in examples
        for mark in item.marks
        if (phrase := " ".join(item.words[mark.start : mark.end])) in common
    ]
    for words, mark, form in draw.choices(found, k=count):
        yield [*words[: mark.start], *forms(draw.choice(verbs))[form].split(), *words[mark.end :]]
