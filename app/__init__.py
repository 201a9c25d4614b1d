"""Expert Arena: tournaments between experts algorithms and repeated-game strategies."""

__version__ = "0.2.0"
