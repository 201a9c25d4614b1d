"""From a tile to its results."""
