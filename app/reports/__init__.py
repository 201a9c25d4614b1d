"""What can be said of a finished tournament: one file for each report, with its answer."""
