"""Documents with their parses and trees from Stanford CoreNLP's JSON output."""

import json
from typing import Any

from altlexdb.errors import AltlexError
from altlexdb.readers.dependencies import require_tree
from altlexdb.readers.files import InputFile
from altlexdb.records import Document, Parse, Sentence, Token

# CoreNLP gives Penn tags only.
_PENN_TAGS = {
    "ADJ": "JJ JJR JJS AFX",
    "ADP": "IN RP",
    "ADV": "RB RBR RBS WRB",
    "AUX": "MD",
    "CCONJ": "CC",
    "DET": "DT PDT WDT",
    "INTJ": "UH",
    "NOUN": "NN NNS",
    "NUM": "CD",
    "PART": "POS TO",
    "PRON": "EX PRP PRP$ WP WP$",
    "PROPN": "NNP NNPS",
    "PUNCT": ". , : `` '' -LRB- -RRB- HYPH NFP",
    "SYM": "$ # SYM",
    "VERB": "VB VBD VBG VBN VBP VBZ",
}
_PARTS_OF_SPEECH = {tag: pos for pos, tags in _PENN_TAGS.items() for tag in tags.split()}
_BY_DEPENDENCY = {
    ("VERB", "aux"): "AUX",
    ("VERB", "aux:pass"): "AUX",
    ("VERB", "auxpass"): "AUX",
    ("VERB", "cop"): "AUX",
    ("ADP", "mark"): "SCONJ",
    ("PART", "case"): "ADP",
}


def read_corenlp(file: InputFile) -> Document:
    try:
        data = json.loads(file.read())
    except json.JSONDecodeError as error:
        raise AltlexError(f"{file}, line {error.lineno}: not valid JSON: {error.msg}") from error
    except RecursionError as error:
        raise AltlexError(f"{file}: the JSON is nested too deeply") from error
    parse, parts = Parse("corenlp", "ud"), []
    offset = units = 0
    try:
        for sentence in data["sentences"]:
            arcs = sentence.get("basicDependencies") or sentence.get("basic-dependencies") or []
            arcs = {arc["dependent"]: arc for arc in arcs}
            tokens = []
            for number, token in enumerate(sentence["tokens"], 1):
                # CoreNLP's offsets count UTF-16 units, so they only measure the gaps.
                gap = token.get("before", " " * min(token["characterOffsetBegin"] - units, 10_000))
                text = token.get("originalText") or token["word"]
                tokens.append(_token(token, text, offset + len(gap), arcs.get(number, {})))
                parts += [gap, text]
                offset, units = tokens[-1].end_char, token["characterOffsetEnd"]
            require_tree(tokens, f"{file}, sentence {len(parse.sentences) + 1}")
            tree = " ".join(sentence.get("parse", "").split())
            if tokens:
                parse.sentences.append(Sentence(tokens, tree if tree.startswith("(") else None))
    except (KeyError, TypeError, AttributeError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else "a value has the wrong type"
        raise AltlexError(f"{file}, sentence {len(parse.sentences) + 1}: not CoreNLP's JSON output: {cause}") from error
    name = file.name.removesuffix(".txt")
    return Document(name, "".join(parts), parse=parse, where=str(file), origin=file.origin)


def _token(token: dict[str, Any], text: str, start: int, arc: dict[str, Any]) -> Token:
    tag, dep, entity = token.get("pos"), arc.get("dep", "").lower(), token.get("ner", "O")
    pos = tag and _PARTS_OF_SPEECH.get(tag, "X")
    if pos and tag != "POS":
        pos = _BY_DEPENDENCY.get((pos, dep), pos)
    head = arc["governor"] - 1 if arc.get("governor") else None
    lemma = token.get("lemma")
    return Token(start, start + len(text), text, lemma, pos, tag, head, dep or None, None if entity == "O" else entity)
