"""Progress and messages. Both are silent until the `altlexdb` logger is set to INFO."""

import logging
import sys
from typing import Any

log = logging.getLogger("altlexdb")


def progress(description: str, total: float | None = None, unit: str = "documents") -> Any:
    """A tqdm bar on stderr, to use as a context manager. Quick jobs never show it."""
    from tqdm import tqdm

    return tqdm(
        desc=description,
        total=total,
        unit=f" {unit}",
        delay=1,
        mininterval=0.2 if sys.stderr.isatty() else 5,
        leave=not sys.stderr.isatty(),
        disable=not log.isEnabledFor(logging.INFO),
    )
