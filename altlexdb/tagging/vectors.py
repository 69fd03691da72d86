"""Read pretrained word vectors in the text format of word2vec, fastText and GloVe."""

import re
from collections.abc import Collection

import numpy as np

from altlexdb.errors import AltlexError
from altlexdb.readers.files import StrPath, input_file

# These files list common words first. Rarer ones are kept only if the corpus has them.
COMMON_WORDS = 50_000
MAX_DIMENSIONS = 4096


def read_vectors(path: StrPath, wanted: Collection[str]) -> tuple[list[str], np.ndarray]:
    """The commonest words and the wanted ones, and a row of numbers for each."""
    file = input_file(path)
    vectors: dict[str, np.ndarray] = {}
    dimensions = 0
    for number, line in enumerate(file.lines(), 1):
        # Only ASCII white space separates: a word may be an ideographic or a no-break space.
        fields = line.strip(" \t\r\n").replace("\t", " ").split(" ")
        if len(fields) == 1 and not fields[0]:
            continue
        if not dimensions and re.fullmatch(r"\d+ \d{1,9}", " ".join(fields)):
            dimensions = int(fields[1])
            continue
        if len(vectors) >= COMMON_WORDS and fields[0] not in wanted:
            continue
        word, *values = filter(None, fields)
        dimensions = dimensions or len(values)
        # GloVe has a few words with spaces in them, which no unit can match.
        if len(values) > dimensions > 0 and not re.match(r"[-+]?\.?\d", values[0]):
            continue
        try:
            vector = np.array(values, np.float32)
        except ValueError:
            vector = np.empty(0, np.float32)
        if not (0 < len(vector) == dimensions <= MAX_DIMENSIONS and np.isfinite(vector).all()):
            count = dimensions if vectors else f"up to {MAX_DIMENSIONS:,}"
            raise AltlexError(f"{file}, line {number}: expected a word and then {count} numbers, separated by spaces")
        vectors.setdefault(word, vector)
    if not vectors:
        raise AltlexError(f"{file} holds no word vectors")
    return list(vectors), np.stack(list(vectors.values()))
