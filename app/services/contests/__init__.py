"""Contests: entries go in, hidden tournaments are played, and a leaderboard comes out.

A round is a tournament of the pairings that some new entries lack, and a contest has at most one in
play. When it ends, `rounds` ranks everyone from the rounds that still hold a live pairing, and
publishes a new version of the board in one transaction. A replay is a round in which all are new:
the final is one, and one follows a change of the engine or of the failure action.

Whoever changes a contest locks its row first, and its owner's only after that.
"""
