"""Contests: entries go in, hidden tournaments are played, and a leaderboard comes out.

A round is a tournament of the pairings that some new entries lack, and a contest has at most one in
play. When it ends, `steward` ranks everyone from the rounds that still hold a live pairing, and
publishes a new version of the board in one transaction. The final is a round in which all are new.

Whoever changes a contest locks its row first, and its owner's only after that.
"""
