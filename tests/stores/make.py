"""Save a store in the current format, made from the bundled sample: `python tests/stores/make.py`.

Run it after adding a schema file. The stores of released formats stay as they are, for every later version to open.
"""

import lzma
import tempfile
from pathlib import Path

import altlexdb
from altlexdb.store.versions import package_state

with tempfile.TemporaryDirectory() as folder:
    db = Path(folder, "saved.duckdb")
    altlexdb.demo(db=db)
    altlexdb.create_campaign("saved", "demo_crowd", ["PRO"], set_size=3, db=db)
    altlexdb.sql("create view my_view as select cause, effect from causal_relations", write=True, db=db)
    saved = Path(__file__).with_name(f"format-{package_state().format_version}.duckdb.xz")
    saved.write_bytes(lzma.compress(db.read_bytes()))
