"""Background workers, on DBOS."""
