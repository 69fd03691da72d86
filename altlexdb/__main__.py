"""Start the command line, as `altlexdb` and `python -m altlexdb` do."""

import gc


def start() -> None:
    # Imports make many objects and little garbage, so collecting it often, and again at exit, only slows a command.
    gc.set_threshold(100_000)
    from altlexdb.commands import main

    try:
        main()
    finally:
        gc.freeze()


if __name__ == "__main__":
    start()
