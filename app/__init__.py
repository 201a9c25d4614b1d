"""Expert Arena: tournaments between experts algorithms and repeated-game strategies."""
