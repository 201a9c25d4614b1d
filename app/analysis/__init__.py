"""Statistics and exact analysis: arrays in, arrays out."""
