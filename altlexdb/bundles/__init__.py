"""Whole corpora as a folder of Parquet files: for publishing, backing up and merging stores."""
