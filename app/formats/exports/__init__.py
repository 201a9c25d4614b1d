"""Results as files, written quickly enough for millions of matches."""
