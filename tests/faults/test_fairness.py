from harness.servers import Process
from tests.faults import PLAYERS, WORK, under_way


def test_nobody_waits_behind_a_backlog(tmp_path, database_url):
    with Process(tmp_path, database_url=database_url) as server:
        admin = server.api()
        hog, other = (
            server.api(admin.post("/v1/keys", json={"name": n}).json()["key"]) for n in "ab"
        )
        backlog = [hog.queue(PLAYERS, noise=0.05, turns=10**5, repetitions=2000) for _ in range(20)]
        under_way(hog, backlog[0])
        hog.play(["grudger", "random"])
        other.play(**WORK)
        played = [admin.read(path)["progress"] for path in backlog]
        assert sum(progress["done"] for progress in played) < played[0]["total"] / 4
