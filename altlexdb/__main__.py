"""Start the command line, as `altlexdb` and `python -m altlexdb` do."""

import gc
import signal
import sys


def start() -> None:
    # Imports make many objects and little garbage, so collecting it often, and again at exit, only slows a command.
    gc.set_threshold(100_000)
    # A scheduler's kill then cleans up as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    from altlexdb.commands import main

    try:
        main()
    finally:
        gc.freeze()


if __name__ == "__main__":
    start()
