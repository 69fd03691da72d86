"""The ingest functions, which hand what a reader yields to the store."""
