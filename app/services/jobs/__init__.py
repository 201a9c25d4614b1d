"""A tournament's batches, from the queue to the ranking."""
