"""Model-written and model-labelled sentences: those in written/, and more filled from templates."""

import json
import random
import re
from collections.abc import Iterator
from pathlib import Path

from recipes.encoder.annotations import Annotated, Relation

HERE = Path(__file__).parent
BRACKET = re.compile(r"([\[{<]\d?|[\]}>])")
PARTS = {"[": "cause", "{": "effect", "<": "connective"}
CLOSES = {"]": "[", "}": "{", ">": "<"}
KIT = json.loads((HERE / "templates.json").read_text())


def parse(line: str) -> Annotated:
    """Read the notation that written/verbs.txt describes."""
    text = ""
    opened: dict[str, list[tuple[str, int]]] = {bracket: [] for bracket in PARTS}
    relations: dict[str, Relation] = {}
    for part in filter(None, BRACKET.split(line)):
        if part[0] in PARTS:
            opened[part[0]].append((part[1:], len(text)))
        elif part in CLOSES:
            number, start = opened[CLOSES[part]].pop()
            relation = relations.setdefault(number, Relation())
            getattr(relation, PARTS[CLOSES[part]]).append((start, len(text)))
        else:
            text += part
    return Annotated(text, list(relations.values()))


def written() -> Iterator[Annotated]:
    for path in sorted((HERE / "written").glob("*.txt")):
        yield from (parse(line) for line in path.read_text().splitlines() if line[0] != "#")


def forms(verb: str) -> list[str]:
    """A verb's base, present, past, participle and gerund."""
    head, space, rest = verb.partition(" ")
    stem = head.removesuffix("e")
    present = re.sub(r"(?<=[^aeiou])y$", "ie", re.sub(r"(s|sh|ch)$", r"\1e", head)) + "s"
    others = KIT["irregular"].get(head, [stem + "ed", stem + "ed", stem + "ing"])
    return [form + space + rest for form in (head, present, *others)]


def filled(draw: random.Random) -> str:
    """One sentence in the bracket notation."""
    pick = draw.choice

    def listed(slot: str, brackets: str) -> str:
        phrases = draw.sample(KIT[slot], pick([1, 1, 1, 1, 1, 2, 2, 3]))
        *others, last = (brackets[:-1] + phrase + brackets[-1] for phrase in phrases)
        joint = pick([" and ", " and ", " or ", ", and " if others[1:] else " as well as "])
        return ", ".join(others) + joint + last if others else last

    def predicate(verb: str, number: str = "") -> str:
        base, present, past, participle, _ = (f"<{number}{form}>" for form in forms(verb))
        adverb, auxiliary = pick(KIT["adverbs"]), pick(KIT["auxiliaries"])
        simple = [adverb + form for form in (present, present, past, past, base)]
        return pick([*simple, f"{auxiliary} {base}", f"{auxiliary} {base}", f"has {participle}"])

    plain = KIT["verbs"].split()
    verb, second = draw.sample(plain + KIT["phrasal verbs"], 2)
    backward, passive = pick(KIT["reversed verbs"]), f"<{forms(pick(plain))[3]} by>"
    cause, effect, further = listed("c", "[]"), listed("e", "{}"), listed("e", "{2}")
    why, what, thing = f"[{pick(KIT['C'])}]", f"{{{pick(KIT['E'])}}}", pick(KIT["c"])
    templates = [
        *[f"{cause} {predicate(verb)} {effect}"] * 7,
        f"{effect} {predicate(backward)} {cause}",
        *[f"{effect} {pick(['is', 'was', 'can be', 'was not', 'is often'])} {passive} {cause}"] * 2,
        f"the report examines {effect} {pick([passive, f'<{forms(backward)[4]}>'])} {cause}",
        f"{why}, {pick([f'<{forms(verb)[4]}>', f'which {predicate(verb)}'])} {effect}",
        *[f"[[2{thing}]] {predicate(verb)} {effect} and {predicate(second, '2')} {further}"] * 2,
        f"{cause} {predicate(verb)} {{[2{pick(KIT['e'])}]}}, <2{forms(second)[4]}> {further}",
        pick([f"{what} <{pick(KIT['r'])}> {cause}", f"<{pick(KIT['r'])}> {cause}, {what}"]),
        pick([f"{what} <{pick(KIT['s'])}> {why}", f"<{pick(KIT['s'])}> {why}, {what}"]),
        pick([f"<{pick(KIT['a'])}>, {what}", f"{why}; <{pick(KIT['a'])}>, {what}"]),
        # The same nouns with no causal link, so that they are no cue by themselves.
        f"{thing} {pick(KIT['other verbs'])} {pick(KIT['e'])}",
        f"{pick(KIT['e'])} {pick(forms(pick(KIT['changes']))[1:3])} {pick(KIT['times'])}",
        pick(KIT["C"] + KIT["E"]) + pick(["", " " + pick(KIT["times"])]),
    ]
    line = pick(KIT["openings"]) + pick(templates) + pick(KIT["closings"]) + pick(".....  ")
    return re.sub("[a-zA-Z]", lambda letter: letter[0].upper(), line.strip(), count=1)


def templated(count: int, seed: int) -> Iterator[Annotated]:
    draw = random.Random(seed)
    return (parse(filled(draw)) for _ in range(count))
