"""Write rows as an Excel workbook, in which text is never read as a formula, a number or a link."""

import math
from decimal import Decimal
from pathlib import Path

import duckdb
import xlsxwriter

from altlexdb.errors import AltlexError
from altlexdb.store.connection import Connection

MAX_ROWS = 1_048_575
MAX_CELL_CHARACTERS = 32_767


def write(con: Connection, rows: duckdb.DuckDBPyRelation, path: Path) -> None:
    rows = rows.limit(MAX_ROWS + 1).materialize()
    if len(rows) > MAX_ROWS:
        raise AltlexError(f"a sheet holds at most {MAX_ROWS:,} rows; export to CSV or Parquet")
    with xlsxwriter.Workbook(path, {"constant_memory": True}) as book:
        sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
        sheet.freeze_panes(1, 0)
        for column, name in enumerate(rows.columns):
            sheet.write_string(0, column, name, bold)
        for row, values in enumerate(rows.iter_rows(), 1):
            for column, value in enumerate(values):
                if isinstance(value, bool):
                    sheet.write_boolean(row, column, value)
                elif _fits_a_number(value):
                    sheet.write_number(row, column, value)
                elif value is not None and sheet.write_string(row, column, str(value)):
                    raise AltlexError(
                        f"row {row}, column {rows.columns[column]}: a cell holds at most "
                        f"{MAX_CELL_CHARACTERS:,} characters; export to CSV or Parquet"
                    )


def _fits_a_number(value: object) -> bool:
    """Excel keeps 15 digits, and has no NaN."""
    if isinstance(value, int):
        return abs(value) < 10**15
    return isinstance(value, float | Decimal) and math.isfinite(value)
