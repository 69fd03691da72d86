"""The HTML report, and highlighted documents for notebooks."""
