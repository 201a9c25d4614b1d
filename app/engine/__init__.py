"""Games, strategies and the compiled match loop. Knows nothing of HTTP or SQL."""
