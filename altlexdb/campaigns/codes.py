"""Completion codes."""

import secrets
import string

from altlexdb.campaigns.inbox import Inbox

# Without 0, 1, I and O, which people misread. A code starts with a letter, so no spreadsheet makes it a number.
_ALPHABET = "23456789ABCDEFGHJKLMNPQRSTUVWXYZ"
_LENGTH = 12


def new_code(inbox: Inbox, like: str | None = None) -> str:
    """A random code that no set has yet. It can take the shape of another code, without being it."""
    while True:
        code = _imitate(like) if like else secrets.choice(_ALPHABET[8:]) + _draw(_ALPHABET, _LENGTH - 1)
        taken = inbox.execute("select 1 from sets where code = ? collate nocase", [code]).fetchone()
        if not taken and code.upper() != (like or "").upper():
            return code


def _draw(alphabet: str, length: int) -> str:
    return "".join(secrets.choice(alphabet) for _ in range(length))


def _imitate(code: str) -> str:
    """As long, and drawn from the same kinds of character, but not in the same places, which would give hints."""
    if code.isdigit():
        # A spreadsheet would drop a leading zero.
        return secrets.choice("123456789") + _draw(string.digits, len(code) - 1)
    kinds = (string.digits, string.ascii_uppercase, string.ascii_lowercase)
    return _draw("".join(kind for kind in kinds if set(kind) & set(code)), len(code))
