"""Real processes, made to fail."""

from app.local import named
from harness.servers import eventually

PLAYERS = ["tit-for-tat", "random", "grudger", named("learner", "hedge")]
# About a second of one core, in several batches.
WORK = {"players": PLAYERS, "noise": 0.05, "turns": 100_000, "repetitions": 40, "regret": False}


def results(api, path):
    """Everything that a finished tournament has stored, or enough to notice a change."""
    tournament = api.read(api.finish(path))
    matches = api.items(f"{path}/matches")
    ends = [
        api.read(f"{path}/matches/{match['id']}/history", start=match["turns"] - 50)["actions"]
        for match in matches[:: len(matches) // 7]
    ]
    return tournament["progress"], api.standings(path), api.items(f"{path}/regret"), matches, ends


def under_way(api, path):
    eventually(lambda: api.read(path)["progress"]["done"])
