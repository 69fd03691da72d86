"""A campaign's settings: one row of the campaigns table."""

import re
from dataclasses import dataclass, fields
from pathlib import Path

from altlexdb.errors import AltlexError
from altlexdb.store.connection import Connection, Database, database_path
from altlexdb.store.rows import scalar

MAX_SET_SIZE = 100
MAX_TASK_CHARACTERS = 100_000
MIN_CODE_LENGTH = 6


@dataclass(frozen=True)
class Campaign:
    campaign: str
    inbox_key: str
    kind: str
    corpus: str
    sampled_from: str | None
    tests_from: str | None
    sample: int | None
    seed: int | None
    language: str
    instructions: str
    workers: int
    set_size: int
    threshold: float
    idle_minutes: float
    passing_code: str | None

    def inbox_path(self, db: Database) -> Path:
        store = database_path(db).resolve()
        return store.with_name(f"{store.name}.{self.inbox_key}.inbox")

    def validate(self) -> None:
        rules = {
            "a campaign needs a name": self.campaign.strip(),
            "--workers must be from 1 to 10,000": 1 <= self.workers <= 10_000,
            f"--set-size must be from 2 to {MAX_SET_SIZE}": 2 <= self.set_size <= MAX_SET_SIZE,
            "--threshold is a fraction from 0 to 1": 0 <= self.threshold <= 1,
            "--idle-minutes must be above 0": self.idle_minutes > 0,
            "--sample must be from 2 to 1,000,000": self.sample is None or 2 <= self.sample <= 1_000_000,
            "--seed must be from 0 to 2,000,000,000": self.seed is None or 0 <= self.seed <= 2_000_000_000,
            # Failing codes are random strings of the same shape, so a short one would run out of them.
            f"--passing-code must be {MIN_CODE_LENGTH} to 64 letters and digits": self.passing_code is None
            or re.fullmatch(f"[A-Za-z0-9]{{{MIN_CODE_LENGTH},64}}", self.passing_code),
        }
        for message, holds in rules.items():
            if not holds:
                raise AltlexError(message)


def find_campaign(con: Connection, name: str) -> Campaign | None:
    columns = ", ".join(field.name for field in fields(Campaign))
    found = con.execute(f"select {columns} from campaigns where campaign = ?", [name]).fetchall()
    return Campaign(*found[0]) if found else None


def require_campaign(con: Connection, name: str) -> Campaign:
    if campaign := find_campaign(con, name):
        return campaign
    known = scalar(con, "select string_agg(campaign, ', ' order by campaign) from campaigns")
    raise AltlexError(f"there is no campaign named {name!r}; the store has: {known or 'none yet'}")
