"""Find spaCy's English model, or fetch conda-forge's build of it."""

import asyncio
import importlib.util
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from altlexdb.errors import AltlexError
from altlexdb.locations import cache_folder
from altlexdb.progress import log

MODEL = "en_core_web_sm"
_VERSION = "3.8.0"


def english_model() -> str | Path:
    """What to hand to `spacy.load`: the installed package, or a folder in the user's cache."""
    if importlib.util.find_spec(MODEL):
        return MODEL
    folder = cache_folder() / f"{MODEL}-{_VERSION}"
    if not folder.exists():
        log.info("fetching %s from conda-forge (13 MB, once)", MODEL)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch, ThreadPoolExecutor(1) as thread:
            try:
                # A notebook already runs an event loop on this thread.
                thread.submit(asyncio.run, _fetch(Path(scratch))).result()
            except Exception as error:
                raise AltlexError(
                    f"could not fetch the parser model ({error}). Check the network, or install it with "
                    f"`python -m spacy download {MODEL}`"
                ) from error
            # Another process may have finished first.
            with suppress(OSError):
                (Path(scratch) / "site-packages" / MODEL / folder.name).rename(folder)
    return folder


async def _fetch(destination: Path) -> None:
    from rattler import Client, Gateway
    from rattler.package_streaming import download_and_extract

    found = await Gateway().query(["conda-forge"], ["noarch"], [f"spacy-model-{MODEL} =={_VERSION}"], recursive=False)
    record = max((record for records in found for record in records), key=lambda record: record.build_number)
    await download_and_extract(Client(), record.url, destination, record.sha256)
