"""Start the command line from a checkout: `python cli.py --help`."""

from altlexdb.__main__ import start

if __name__ == "__main__":
    start()
