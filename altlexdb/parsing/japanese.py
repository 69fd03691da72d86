"""Parse Japanese paragraphs with GiNZA, which also finds bunsetsu."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

from altlexdb.errors import require_extra
from altlexdb.parsing.english import use_numpy_blas
from altlexdb.records import Parse, Sentence, Token

# A sentence ends at a line break, or at a full stop and the brackets that close with it.
_SENTENCE = re.compile(r"\S(?:[^。！？\r\n]|[。！？](?=[」』）)]))*[。！？]*")
_BATCH_SENTENCES = 16


def prepare() -> None:
    require_extra("ja", "ginza", "ja_ginza")


@cache
def pipeline() -> Any:
    import spacy

    return use_numpy_blas(spacy.load("ja_ginza"))


def parse_paragraphs(paragraphs: Sequence[tuple[str, bool]]) -> list[Parse]:
    """Parse each (text, whether it is tokenised). Spaces always part tokens, so the second value changes nothing."""
    nlp = pipeline()
    parses = [Parse(f"ja_ginza {nlp.meta['version']}", "ud") for _ in paragraphs]
    pieces = [
        (match[0].rstrip(), (parse, match.start()))
        for parse, (text, _) in zip(parses, paragraphs, strict=True)
        for match in _SENTENCE.finditer(text)
    ]
    docs = nlp.pipe((_one_sentence(nlp.make_doc(text)) for text, _ in pieces), batch_size=_BATCH_SENTENCES)
    for doc, (text, (parse, offset)) in zip(docs, pieces, strict=True):
        parse.sentences.append(_sentence(doc, text, offset))
    return parses


def _one_sentence(doc: Any) -> Any:
    for token in doc:
        token.is_sent_start = token.i == 0
    return doc


def _sentence(doc: Any, text: str, offset: int) -> Sentence:
    words = [token for token in doc if token.text.strip()]
    positions = {token.i: position for position, token in enumerate(words)}
    opens_bunsetsu = doc.user_data["bunsetu_bi_labels"]
    tokens: list[Token] = []
    end, chunk, previous = 0, -1, -1
    for word in words:
        form = word.text.strip()
        start = text.index(form, end)
        end = start + len(form)
        chunk += "B" in opens_bunsetsu[previous + 1 : word.i + 1]
        previous = word.i
        # White space makes no token, so a word that hangs on some takes the next head up.
        head = next((positions[above.i] for above in word.ancestors if above.i in positions), None)
        dep = "root" if head is None else word.dep_
        tokens.append(
            Token(
                offset + start, offset + end, form, word.lemma_, word.pos_, word.tag_,
                head, dep, word.ent_type_ or None, str(word.morph) or None, chunk,
            )
        )  # fmt: skip
    return Sentence(tokens)
