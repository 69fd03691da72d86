"""How far a campaign has come."""

import time

import polars as pl

from altlexdb.campaigns.drain import catch_up
from altlexdb.campaigns.inbox import count_sets
from altlexdb.store.connection import Database, reading


def campaign_status(name: str, *, db: Database = None) -> pl.DataFrame:
    """Progress, pass rate, agreement and time per task for each label, with every submission so far."""
    campaign = catch_up(name, db)
    with reading(db) as con:
        status = con.sql("from campaign_status(?)", params=[name]).pl()
    open_sets = count_sets(campaign.inbox_path(db), active_since=time.time() - 60 * campaign.idle_minutes)
    return status.insert_column(
        status.get_column_index("sets") + 1,
        pl.Series("open_sets", [open_sets.get(label, 0) for label in status["label"]], pl.Int64),
    )
