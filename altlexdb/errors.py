"""The one exception that users see."""

import importlib.util


class AltlexError(Exception):
    """A fault that the user can fix. The message names the file, the line and the cause."""


def require_extra(extra: str, *modules: str) -> None:
    """Say how to install an optional extra, unless all of its modules are there."""
    for module in modules:
        if importlib.util.find_spec(module) is None:
            raise AltlexError(
                f"this needs {module}, from the optional extra '{extra}': "
                f'in the altlexdb checkout, run pip install ".[{extra}]"'
            )
