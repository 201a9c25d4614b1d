"""Stored games and strategies, and what their names stand for."""
