"""Files to records. A reader knows nothing of the store."""
