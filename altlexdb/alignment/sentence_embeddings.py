"""Sentence vectors from all-MiniLM-L6-v2 (Apache-2.0), quantised to 23 MB and run by ONNX Runtime."""

from functools import cache
from typing import Any

import numpy as np

from altlexdb.errors import AltlexError

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
MAX_WORD_PIECES = 128


@cache
def download_model() -> tuple[str, str]:
    """The paths of the network and its tokenizer. A pinned revision that is in the cache needs no connection."""
    from huggingface_hub import hf_hub_download

    try:
        network, tokenizer = (
            hf_hub_download(REPOSITORY, name, revision=REVISION)
            for name in ("onnx/model_quantized.onnx", "tokenizer.json")
        )
    except Exception as error:  # The hub's client has no one base class for network faults.
        raise AltlexError(
            f"cannot download {REPOSITORY} from Hugging Face ({error}); --method lexical needs no download"
        ) from error
    return network, tokenizer


@cache
def _model() -> tuple[Any, Any]:
    import onnxruntime
    from tokenizers import Tokenizer

    network, vocabulary = download_model()
    tokenizer = Tokenizer.from_file(vocabulary)
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_WORD_PIECES)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(network, options, providers=["CPUExecutionProvider"]), tokenizer


def embed(text: str) -> np.ndarray:
    """A unit vector. Texts go one at a time, because quantisation makes a result depend on its batch."""
    session, tokenizer = _model()
    ids = np.array([tokenizer.encode(text).ids], np.int64)
    inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
    vector = session.run(None, inputs)[0][0].mean(axis=0)
    return vector / np.linalg.norm(vector)
