"""Write rows as CSV, TSV, JSON, JSONL or Parquet, with DuckDB's own writers."""

from pathlib import Path

import duckdb

from altlexdb.store.quoting import identifier, literal

FORMATS = {
    "csv": "format csv, header",
    "tsv": "format csv, header, delimiter '\t'",
    "json": "format json, array true",
    "jsonl": "format json",
    "parquet": "format parquet, compression zstd",
}

# A spreadsheet runs a cell that starts like this. A lone sign and a plain number are harmless.
_FORMULA = r"^\s*[-=+@]\s*\S"
_NUMBER = r"\s*[-+][0-9.,]+%?\s*"


def write_rows(rows: duckdb.DuckDBPyRelation, path: Path, kind: str, *, raw: bool = False) -> None:
    """Write rows to a file. Unless `raw`, CSV and TSV put an apostrophe before formulas."""
    rows = rows.select("*")  # gives repeated column names a suffix
    cells = []
    for name, type_ in zip(rows.columns, map(str, rows.types), strict=True):
        cell = identifier(name)
        if kind in ("csv", "tsv") and not raw:
            name = "'" + name if name[:1] in ("=", "+", "-", "@") else name
            if type_.startswith(("VARCHAR", "ENUM")) and not type_.endswith("]"):
                text = f"{cell}::varchar"
                formula = f"regexp_matches({text}, '{_FORMULA}') and not regexp_full_match({text}, '{_NUMBER}')"
                cell = f"if({formula}, '''' || {text}, {text})"
        elif kind in ("json", "jsonl") and type_ in ("FLOAT", "DOUBLE"):
            cell = f"if(isfinite({cell}), {cell}, null)"  # JSON has no NaN
        cells.append(f"{cell} as {identifier(name)}")
    options = f"{FORMATS[kind]}, use_tmp_file false"
    rows.query(
        "written_rows",
        f"copy (select {', '.join(cells)} from written_rows) to {literal(str(path))} ({options})",
    )
