"""`python -m altlexdb` starts the command line."""

from altlexdb.commands import main

if __name__ == "__main__":
    main()
