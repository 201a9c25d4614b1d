import resource
import subprocess
from contextlib import ExitStack, suppress

import pytest

from harness.servers import Postgres, Process, eventually
from tests.faults import WORK, results, under_way
from tests.long_form import LONG

SMALL = {"game": "chicken", "players": ["random"]}


def test_postgres_restarts_in_mid_tournament(tmp_path, postgres, sqlite_api):
    work = WORK | {"repetitions": 100}
    with Postgres() as own, Process(tmp_path, database_url=own.new_database()) as server:
        api = server.api()
        path = api.queue(**work)
        under_way(api, path)
        own.control("stop", "-m", "immediate")
        refused = [api.get(path), api.post("/v1/tournaments", json=SMALL), api.get("/readyz")]
        assert [response.status_code for response in refused] == [503] * 3
        assert api.get("/healthz").status_code == 200
        own.control("start")
        eventually(server.is_ready)
        assert results(api, path) == results(sqlite_api, sqlite_api.queue(**work))


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
def test_a_disk_that_takes_no_more(tmp_path, sqlite_api):
    def allow(size):
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    with Process(tmp_path) as server:
        api = server.api()
        path = api.queue(**WORK)
        under_way(api, path)
        allow(1)
        assert api.post("/v1/tournaments", json=SMALL).status_code == 503
        stuck = api.get(path, headers={"Prefer": "wait=3"})
        assert stuck.json()["status"] == "running"
        allow(resource.RLIM_INFINITY)
        assert results(api, path) == results(sqlite_api, sqlite_api.queue(**WORK))
        assert len(api.items("/v1/tournaments")) == 1


def mount_a_small_disk(stack, folder):
    options = f"size=400m,mode=700,uid={folder.stat().st_uid}"
    subprocess.run(["mount", "-t", "tmpfs", "-o", options, "tmpfs", folder], check=True)
    stack.callback(subprocess.run, ["umount", "--lazy", folder])


if LONG:

    @pytest.mark.parametrize("database", ["sqlite", "postgres"])
    def test_a_disk_that_is_really_full(tmp_path, sqlite_api, database):
        """It has to be run as root."""
        work, own = WORK | {"repetitions": 300}, Postgres()
        with ExitStack() as stack:
            mount_a_small_disk(stack, own.folder)
            url = f"sqlite:///{own.folder}/arena.db"
            if database == "postgres":
                own.start()
                stack.callback(own.control, "stop", "-m", "immediate")
                url = own.new_database()
            server = stack.enter_context(Process(tmp_path, database_url=url))
            api = server.api()
            accepted = [api.queue(**work)]
            under_way(api, accepted[0])
            ballast = own.folder / "ballast"
            with suppress(OSError):
                ballast.write_bytes(bytes(400 * 2**20))
            while (answer := api.post("/v1/tournaments", json=SMALL)).status_code == 202:
                accepted.append(answer.headers["Location"])
            assert answer.status_code == 503
            api.get(accepted[0], headers={"Prefer": "wait=5"})
            ballast.unlink()
            if database == "postgres":
                # It shuts down when it cannot write its log.
                own.control("restart", "-m", "immediate")
            eventually(server.is_ready)
            assert all(map(api.finish, accepted))
            assert results(api, accepted[0]) == results(sqlite_api, sqlite_api.queue(**work))
