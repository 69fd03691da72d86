"""Make a new network, turn a trained one into files, and read it back. The files are JSON and safetensors."""

import json
from collections.abc import Mapping, Sequence

from altlexdb.errors import AltlexError
from altlexdb.readers.files import StrPath
from altlexdb.tagging.bilstm import BiLstm, frequent_words
from altlexdb.tagging.encoder import EncoderTagger
from altlexdb.tagging.network import Network
from altlexdb.tagging.units import Passage, cut_units
from altlexdb.tagging.vectors import read_vectors


def new_bilstm(
    passages: Sequence[Passage], labels: Sequence[str], keep_parentheses: bool, vectors: StrPath | None
) -> BiLstm:
    units = [cut_units(passage, keep_parentheses) for passage in passages]
    if vectors is None:
        return BiLstm(labels, keep_parentheses, frequent_words(units))
    words, rows = read_vectors(vectors, {form for part in units for u in part for form in (u.text, u.text.lower())})
    network = BiLstm(labels, keep_parentheses, frequent_words(units), words, rows.shape[1])
    network.set_vectors(rows)
    return network


def new_encoder(labels: Sequence[str], keep_parentheses: bool, pretrained: str) -> EncoderTagger:
    """`pretrained` is a name on the Hugging Face Hub, or a folder."""
    import torch
    import transformers

    # It would list the pretraining head's weights, which a tagger leaves out on purpose.
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(pretrained, trust_remote_code=False).backend_tokenizer
        encoder = transformers.AutoModel.from_pretrained(
            pretrained, use_safetensors=True, trust_remote_code=False, dtype=torch.float32
        )
    except (OSError, ValueError, AttributeError, ImportError) as error:
        raise AltlexError(
            f"cannot load the encoder {pretrained!r}. It must be a model on the Hugging Face Hub, or a folder, "
            f"with safetensors weights and a tokenizer.json: {str(error).splitlines()[0]}"
        ) from error
    if encoder.config.is_encoder_decoder:
        raise AltlexError(f"{pretrained!r} has a decoder too; choose an encoder such as BERT or RoBERTa")
    return EncoderTagger(labels, keep_parentheses, encoder, tokenizer)


def to_files(network: Network) -> dict[str, bytes]:
    shape: dict[str, object] = {"labels": network.labels, "keep_parentheses": network.keep_parentheses}
    files = {"weights.safetensors": network.weights()}
    if isinstance(network, BiLstm):
        shape["words"], shape["vector_words"] = list(network.words), list(network.vector_words)
        shape["dimensions"] = network.vectors.shape[1]
    elif isinstance(network, EncoderTagger):
        files["config.json"] = network.encoder.config.to_json_string().encode()
        files["tokenizer.json"] = network.tokenizer.to_str().encode()
    return files | {"network.json": json.dumps(shape).encode()}


def from_files(files: Mapping[str, bytes]) -> Network:
    shape = json.loads(files["network.json"])
    network: Network
    if "config.json" in files:
        from tokenizers import Tokenizer
        from transformers import AutoConfig, AutoModel

        encoder = AutoModel.from_config(AutoConfig.for_model(**json.loads(files["config.json"])))
        network = EncoderTagger(**shape, encoder=encoder, tokenizer=Tokenizer.from_buffer(files["tokenizer.json"]))
    else:
        network = BiLstm(**shape)
    network.load_weights(files["weights.safetensors"])
    return network
