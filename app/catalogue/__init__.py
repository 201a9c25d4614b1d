"""The built-in games and strategies, as data."""
