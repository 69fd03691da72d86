"""The part of detection that runs on workers. It imports little, so that they start quickly."""

from typing import NamedTuple

from altlexdb.errors import AltlexError
from altlexdb.models.encoder import Encoder, Link


class Task(NamedTuple):
    """Sentences, and the model to read them with. `files` is None for the shipped one."""

    texts: list[str]
    digest: str
    files: dict[str, bytes] | None


_loaded: dict[str, Encoder] = {}


def find_links(task: Task) -> list[list[Link]]:
    encoder = _loaded.get(task.digest) or (Encoder(task.files) if task.files else Encoder.shipped())
    if encoder.digest != task.digest:
        raise AltlexError("a worker has another version of the shipped model; install the same altlexdb everywhere")
    _loaded.clear()
    _loaded[task.digest] = encoder
    return encoder.find(task.texts, threads=1)
