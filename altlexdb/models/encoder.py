"""The neural model at run time: onnxruntime and a tokenizer, with no torch and no download.

Sentences run one at a time, each thread on a core. That needs no padding, and it keeps a sentence's
result independent of its neighbours, which would share its quantisation scale in a batch.
"""

import hashlib
import json
import math
import os
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, cached_property
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnxruntime

from altlexdb.models import encoder_words as reading
from altlexdb.models.encoder_words import MAX_WORDS, WORD, Span, Vocabulary

SHIPPED = Path(__file__).parent.parent / "data" / "encoder"
PROPOSER, CLASSIFIER = "proposer.onnx", "classifier.onnx"
TOKENIZER, SETTINGS = "tokenizer.json", "settings.json"
CAUSAL = 0.5

# Words of context on each side of the windows in which a long sentence is read.
MARGIN = 25


class Link(NamedTuple):
    """A candidate connective. Only a causal one has arguments: for each role, its conjuncts."""

    start: int
    end: int
    probability: float
    direction: str
    arguments: dict[str, list[Span]]


def softmax(logits: np.ndarray) -> np.ndarray:
    weights = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return weights / weights.sum(axis=-1, keepdims=True)


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return (1 + np.tanh(logits / 2)) / 2


def calibrated(logits: np.ndarray, slope: float, intercept: float) -> np.ndarray:
    """P(none, reason, result), with Platt scaling of the odds that the phrase is causal."""
    causal = sigmoid(slope * (np.logaddexp(logits[1], logits[2]) - logits[0]) + intercept)
    return np.array([1 - causal, *causal * softmax(logits[1:])])


class Encoder:
    """Finds connectives and their arguments, or classifies given phrases."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self.files = dict(files)
        self.settings = json.loads(files[SETTINGS])

    @staticmethod
    def from_folder(folder: Path) -> "Encoder":
        names = (PROPOSER, CLASSIFIER, TOKENIZER, SETTINGS)
        return Encoder({name: (folder / name).read_bytes() for name in names})

    @staticmethod
    @cache
    def shipped() -> "Encoder":
        return Encoder.from_folder(SHIPPED)

    @cached_property
    def digest(self) -> str:
        """Changes whenever the predictions could."""
        digest = hashlib.sha256()
        for name in sorted(self.files):
            digest.update(self.files[name])
        return digest.hexdigest()

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.files[TOKENIZER].decode())

    @cached_property
    def _sessions(self) -> dict[str, onnxruntime.InferenceSession]:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False
        return {
            name: onnxruntime.InferenceSession(self.files[name], options, ["CPUExecutionProvider"])
            for name in (PROPOSER, CLASSIFIER)
        }

    def classify(self, texts: Sequence[str], starts: Sequence[int], ends: Sequence[int]) -> np.ndarray:
        """P(none, reason, result) for one range of characters in each sentence."""
        with ThreadPoolExecutor(os.cpu_count()) as threads:
            return np.array(list(threads.map(self._classify, texts, starts, ends))).reshape(-1, 3)

    def find(self, texts: Sequence[str], threads: int | None = None) -> list[list[Link]]:
        """Each sentence's candidate connectives, with offsets into that sentence."""
        with ThreadPoolExecutor(threads or os.cpu_count()) as pool:
            return list(pool.map(self._find, texts))

    def _read(self, words: Sequence[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The shared states, each word's first piece, and each word's score as a connective."""
        ids, firsts = self.vocabulary.encode(words)
        inputs = {"ids": ids[None], "positions": np.arange(len(ids))[None]}
        hidden, scores = self._sessions[PROPOSER].run(None, inputs)
        return hidden, firsts, scores[0, firsts[:-1], 0]

    def _mark(self, hidden: np.ndarray, firsts: np.ndarray, start: int, end: int) -> np.ndarray:
        """Each word's outputs when the given words are marked."""
        places = reading.places(hidden.shape[1], firsts[start], firsts[end])
        [logits] = self._sessions[CLASSIFIER].run(None, {"hidden": hidden, "places": places[None]})
        return logits[0, firsts[:-1]]

    def _classify(self, text: str, start: int, end: int) -> np.ndarray:
        words, (first, last) = reading.words_around(text, start, end)
        if first >= last:
            return np.array([1.0, 0.0, 0.0])
        hidden, firsts, _ = self._read(words)
        logits = self._mark(hidden, firsts, first, last)[first:last, reading.PHRASE]
        return calibrated(logits.mean(axis=0), *self.settings["phrase_scaling"])

    def _find(self, text: str) -> list[Link]:
        offsets = [word.span() for word in WORD.finditer(text)]
        count = len(offsets)
        windows = 1 if count <= MAX_WORDS else math.ceil(count / (MAX_WORDS - 2 * MARGIN))
        links: list[Link] = []
        for first, last in pairwise(count * window // windows for window in range(windows + 1)):
            left = max(first - MARGIN, 0)
            owned = range(first - left, last - left)
            for link in self._links(text, offsets[left : last + MARGIN], owned):
                # Two windows may each see a connective that lies across their border.
                if not links or link.start >= links[-1].end:
                    links.append(link)
        return links

    def _links(self, text: str, offsets: list[Span], owned: range) -> list[Link]:
        def characters(first: int, last: int) -> Span:
            return offsets[first][0], offsets[last - 1][1]

        words = [text[start:end] for start, end in offsets]
        hidden, firsts, scores = self._read(words)
        links = []
        for first, last in reading.proposed_spans(scores, self.settings["proposal_threshold"]):
            if first not in owned:
                continue
            logits = self._mark(hidden, firsts, first, last)
            pooled = logits[first:last, reading.RELATION].mean(axis=0)
            none, reason, result = calibrated(pooled, *self.settings["relation_scaling"])
            probability, arguments = round(float(1 - none), 4), {}
            if probability >= CAUSAL:
                roles, separators = logits[:, reading.ROLE], logits[:, reading.SEPARATOR]
                spans = reading.argument_spans(softmax(roles), sigmoid(separators), (first, last))
                arguments = {
                    role: [characters(*reading.tidied(words, *span)) for span in spans[role]] for role in spans
                }
            direction = "reason" if reason > result else "result"
            links.append(Link(*characters(first, last), probability, direction, arguments))
        return links
