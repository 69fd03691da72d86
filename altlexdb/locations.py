"""Where the package's own files are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel holds schema/ and sql/ inside the package; a checkout holds them beside it.
_ROOT = _PACKAGE / "packed" if (_PACKAGE / "packed").is_dir() else _PACKAGE.parent

SCHEMA = _ROOT / "schema"
SQL = _ROOT / "sql"
DATA = _PACKAGE / "data"
SAMPLE = DATA / "sample"


def cache_folder() -> Path:
    """The user's folder for downloaded models."""
    from platformdirs import user_cache_path

    return user_cache_path("altlexdb", ensure_exists=True)
