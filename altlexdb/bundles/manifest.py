"""The file that marks a folder as a bundle, and lists what is in it."""

from pathlib import Path

from pydantic import BaseModel

MANIFEST = "altlexdb.json"
CARD = "README.md"


class Manifest(BaseModel):
    format_version: int
    tables: list[str]
    views: list[str] = []

    def files(self) -> list[str]:
        return [MANIFEST, CARD, *self.tables, *self.views]


def read_manifest(folder: Path) -> Manifest | None:
    try:
        return Manifest.model_validate_json((folder / MANIFEST).read_text("utf-8-sig"))
    except (OSError, ValueError):
        return None
