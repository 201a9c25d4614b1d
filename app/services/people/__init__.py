"""Keys, classes, and who may do what."""
