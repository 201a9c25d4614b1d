"""What every kind of strategy is. The kinds are in `strategies`, `learners` and `costs`."""
