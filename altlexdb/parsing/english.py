"""Parse English paragraphs with spaCy."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np

from altlexdb.execution import batched
from altlexdb.parsing.download import english_model
from altlexdb.records import Parse, Sentence, Token

# The model has seen brackets and quotes, not the Penn Treebank's names for them.
PENN_ESCAPES = {
    "-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}", "``": '"', "''": '"',
}  # fmt: skip
_SENTENCE_END = re.compile(r"""[.!?…]["'”’)\]]*(\[\w+\])*\s*("|''|-RRB-)?\s*$""")
# Matrices for this many tokens stay in the processor's cache, which beats larger batches.
_BATCH_TOKENS = 1500
# spaCy remembers every string that it sees, so the model is loaded afresh after this many.
_MAX_STRINGS = 400_000

# These two components take a third of the time. Their answer depends on a token's form, tag and
# dependency alone, except next to these words and after an expletive, so it is remembered.
_RULES = ["attribute_ruler", "lemmatizer"]
_CONTEXT_WORDS = ["ai", "gon", "got", "let", "c'm", "y", "y'"]
_analyses: dict[tuple[int, ...], tuple[str | None, ...]] = {}

Offsets = list[tuple[int, int]]


def prepare() -> None:
    """Fetch the model once, before several workers need it."""
    english_model()


@cache
def pipeline() -> Any:
    import spacy

    return use_numpy_blas(spacy.load(english_model(), exclude=["senter"]))


def use_numpy_blas(nlp: Any) -> Any:
    """NumPy's BLAS multiplies a pipeline's matrices faster than spaCy's default, BLIS."""
    from thinc.api import NumpyOps

    ops = NumpyOps(use_blis=False)
    for _, component in nlp.pipeline:
        for layer in component.model.walk() if getattr(component, "model", None) else ():
            layer.ops = ops
    return nlp


def parse_paragraphs(paragraphs: Sequence[tuple[str, bool]]) -> list[Parse]:
    """Parse each (text, whether it is tokenised). Offsets count within the paragraph."""
    if len(pipeline().vocab.strings) > _MAX_STRINGS:
        pipeline.cache_clear()
        _analyses.clear()
    nlp = pipeline()
    name = f"{nlp.meta['lang']}_{nlp.meta['name']} {nlp.meta['version']}"
    prepared = ((text, *(_split if tokenized else _tokenize)(nlp, text)) for text, tokenized in paragraphs)
    parses = []
    for batch in batched(prepared, lambda item: len(item[1]), _BATCH_TOKENS):
        docs = nlp.pipe([_limit_breaks(*item) for item in batch], batch_size=len(batch), disable=_RULES)
        for (text, _, offsets), doc in zip(batch, docs, strict=True):
            parses.append(Parse(name, "spacy", _sentences(text, doc, offsets, _analyse(nlp, doc))))
    return parses


def _tokenize(nlp: Any, text: str) -> tuple[Any, Offsets]:
    """Tokenise with single spaces, so that line ends and indents change no parse."""
    spaced = re.sub(r"\s+", " ", text)
    doc = nlp.make_doc(spaced)
    offsets = [(start, start + length) for start, length in doc.to_array(["IDX", "LENGTH"]).tolist()]
    if len(spaced) != len(text):
        places = [match.start() for match in re.finditer(r"\s+|\S", text)]
        offsets = [(places[start], places[end - 1] + 1) for start, end in offsets]
    return doc, offsets


def _split(nlp: Any, text: str) -> tuple[Any, Offsets]:
    from spacy.tokens import Doc

    offsets = [match.span() for match in re.finditer(r"[^ \t\r\n]+", text)]
    words = [PENN_ESCAPES.get(text[start:end], text[start:end]).replace("\\/", "/") for start, end in offsets]
    return Doc(nlp.vocab, words=words), offsets


def _limit_breaks(text: str, doc: Any, offsets: Offsets) -> Any:
    """Let the parser end a sentence only after final punctuation or at a line break."""
    starts = [1] if offsets else []
    for (_, end), (start, _) in pairwise(offsets):
        ended = _SENTENCE_END.search(text, max(0, end - 12), end)
        gap = text[end:start]
        new_line = ("\n" in gap or "\r" in gap) and not text[start].islower()
        starts.append(1 if ended and new_line else 0 if ended or new_line else -1)
    return doc.from_array(["SENT_START"], np.array(starts, dtype=np.int64).view(np.uint64))


def _analyse(nlp: Any, doc: Any) -> list[tuple[str | None, ...]]:
    """Each token's lemma, part of speech, tag, dependency and morphology."""
    from spacy.tokens import Doc

    strings = nlp.vocab.strings
    array = doc.to_array(["ORTH", "TAG", "DEP", "LOWER"])
    context = {strings[word] for word in _CONTEXT_WORDS}
    if strings["expl"] in array[:, 2].tolist() or not context.isdisjoint(array[:, 3].tolist()):
        return _apply_rules(nlp, doc)
    keys = list(map(tuple, array[:, :3].tolist()))
    if new := [key for key in dict.fromkeys(keys) if key not in _analyses]:
        words = Doc(nlp.vocab, words=[strings[key[0]] for key in new])
        words.from_array(["TAG", "DEP"], np.array(new, dtype=np.uint64)[:, 1:].copy())
        _analyses.update(zip(new, _apply_rules(nlp, words), strict=True))
    return [_analyses[key] for key in keys]


def _apply_rules(nlp: Any, doc: Any) -> list[tuple[str | None, ...]]:
    for name in _RULES:
        doc = nlp.get_pipe(name)(doc)
    return [(t.lemma_, t.pos_, t.tag_, t.dep_, str(t.morph) or None) for t in doc]


def _sentences(text: str, doc: Any, offsets: Offsets, analyses: list[tuple[Any, ...]]) -> list[Sentence]:
    strings = doc.vocab.strings
    links = doc.to_array(["HEAD", "SENT_START"]).view(np.int64).tolist()
    sentences: list[Sentence] = []
    for (start, end), (lemma, pos, tag, dep, morph), (step, opens), entity in zip(
        offsets, analyses, links, doc.to_array("ENT_TYPE").tolist(), strict=True
    ):
        if opens == 1 or not sentences:
            sentences.append(Sentence([]))
        tokens = sentences[-1].tokens
        head = len(tokens) + step if step else None
        tokens.append(Token(start, end, text[start:end], lemma, pos, tag, head, dep, strings[entity] or None, morph))
    return sentences
