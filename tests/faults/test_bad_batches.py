import signal

from harness.servers import Process, eventually, tampered
from tests.faults import WORK, results, under_way

SABOTAGE = """
import os
from app.engine.playing.play import Play

chunks = Play.chunks

def sabotaged(self, *arguments):
    if self.schedule.setup.seed == 13:
        raise ArithmeticError("unlucky")
    if self.schedule.setup.seed == 666:
        os._exit(70)
    return chunks(self, *arguments)

Play.chunks = sabotaged
"""
OLDER_ENGINE = """
import app.engine.planning.setup, app.engine.kernels.randomness as randomness

app.engine.planning.setup.ENGINE_VERSION = 0
randomness.key_of = len
"""


def ended(api, path):
    tournament = api.read(path)
    return tournament["status"] not in ("queued", "running") and tournament


def test_a_batch_that_always_fails_fails_only_its_tournament(tmp_path):
    with tampered(Process(tmp_path), SABOTAGE) as server:
        api = server.api()
        path = api.queue(["random"], seed=13)
        assert api.play(["random"])
        tournament = eventually(lambda: ended(api, path))
        for address in (path, f"{path}/events", path.removeprefix("/v1")):
            assert "only to the tournament" in server.api(None).get(address).text
            assert "unlucky" not in server.api(None).get(address).text
    assert tournament["status"] == "failed"
    assert "ArithmeticError: unlucky" in tournament["error"]


def test_a_batch_that_kills_its_worker_fails_only_its_tournament(tmp_path):
    worker, deaths = tampered(Process(tmp_path, "worker"), SABOTAGE), []

    def supervise():
        if worker.process.poll() is not None:
            deaths.append(worker.process.returncode)
            worker.start()
        return ended(api, path)

    with Process(tmp_path, workers=0) as server, worker:
        api = server.api()
        path, bystander = api.queue(["random"], seed=666), api.queue(**WORK | {"repetitions": 8})
        tournament = eventually(supervise, seconds=120)
        api.finish(bystander)
    assert (tournament["status"], deaths) == ("failed", [70, 70])
    assert "exit status 70" in tournament["error"]


def test_work_from_before_an_upgrade_finishes_on_one_engine(tmp_path, one_database_url, sqlite_api):
    work = WORK | {"repetitions": 100}
    older = tampered(Process(tmp_path, database_url=one_database_url), OLDER_ENGINE).start()
    path = older.api().queue(**work)
    under_way(older.api(), path)
    older.stop(signal.SIGTERM)
    with Process(tmp_path, database_url=one_database_url) as newer:
        assert results(newer.api(), path) == results(sqlite_api, sqlite_api.queue(**work))
