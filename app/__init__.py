"""Expert Arena: tournaments between experts algorithms and repeated-game strategies."""

__version__ = "0.1.0"
