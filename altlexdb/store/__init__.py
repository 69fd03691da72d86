"""The DuckDB file: opening it, keeping it current, and writing and deleting rows."""
