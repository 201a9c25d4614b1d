"""Use cases, as plain functions. The API and the pages both call these."""
