"""Documents with their parses and trees from Stanford CoreNLP's JSON output."""

import re

from pydantic import AliasChoices, BaseModel, Field, ValidationError

from altlexdb.errors import AltlexError
from altlexdb.readers.dependencies import require_tree
from altlexdb.readers.files import InputFile
from altlexdb.records import Document, Parse, Sentence, Token

MAX_FILE_CHARACTERS = 500_000_000
_MAX_GAP = 1000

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


class _Word(BaseModel):
    word: str = Field(min_length=1)
    written: str = Field("", alias="originalText")
    begin: int = Field(alias="characterOffsetBegin")
    end: int = Field(alias="characterOffsetEnd")
    before: str | None = None
    lemma: str | None = None
    pos: str | None = None
    ner: str | None = None


class _Arc(BaseModel):
    dep: str
    governor: int
    dependent: int


class _Sentence(BaseModel):
    tokens: list[_Word]
    arcs: list[_Arc] = Field([], validation_alias=AliasChoices("basicDependencies", "basic-dependencies"))
    parse: str = ""


class _Output(BaseModel):
    sentences: list[_Sentence]


def read_corenlp(file: InputFile) -> Document:
    parse, parts = Parse("corenlp", "ud"), []
    offset = units = 0
    for number, sentence in enumerate(_read_output(file).sentences, 1):
        arcs = {arc.dependent: arc for arc in sentence.arcs}
        tokens = []
        for place, word in enumerate(sentence.tokens, 1):
            # CoreNLP's offsets count UTF-16 units, so they only measure the gaps.
            gap = " " * min(word.begin - units, _MAX_GAP) if word.before is None else re.sub(r"\S", " ", word.before)
            tokens.append(_token(word, offset + len(gap), arcs.get(place)))
            parts += [gap, tokens[-1].text]
            offset, units = tokens[-1].end_char, word.end
        require_tree(tokens, f"{file}, sentence {number}")
        tree = " ".join(sentence.parse.split())
        if tokens:
            parse.sentences.append(Sentence(tokens, tree if tree.startswith("(") else None))
    name = file.name.removesuffix(".txt")
    return Document(name, "".join(parts), parse=parse, where=str(file), origin=file.origin)


def _read_output(file: InputFile) -> _Output:
    try:
        return _Output.model_validate_json(file.read(MAX_FILE_CHARACTERS))
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"]))
        cause = f"{place!r} is missing" if fault["type"] == "missing" else f"{place} {fault['msg']}".strip()
        raise AltlexError(f"{file}: not CoreNLP's JSON output: {cause}") from error


def _token(word: _Word, start: int, arc: _Arc | None) -> Token:
    text, dep = word.written or word.word, arc.dep.lower() if arc else ""
    pos = word.pos and _PARTS_OF_SPEECH.get(word.pos, "X")
    if pos and word.pos != "POS":
        pos = _BY_DEPENDENCY.get((pos, dep), pos)
    head = arc.governor - 1 if arc and arc.governor else None
    entity = None if word.ner == "O" else word.ner
    return Token(start, start + len(text), text, word.lemma, pos, word.pos, head, dep or None, entity)
