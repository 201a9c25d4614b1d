"""Nobody can take the server's time, memory or disk from the others."""

import json
import socket
from contextlib import ExitStack, nullcontext

import pytest

from app import limits
from app.local import named
from app.settings import Settings
from harness.servers import ADMIN_KEY, Process, eventually, metric, tampered
from tests.contests import answer, program

JSON = {"Content-Type": "application/json"}
HASTY = """
from app.api import bodies, connections
bodies.SILENT_SECONDS = connections.STALLED_SECONDS = connections.KEEP_ALIVE_SECONDS = 1
"""
WORDY = ["C" * 200, "D" * 200]
WORDY_GAME = {
    "kind": "matrix",
    "actions": [WORDY] * 2,
    "payoffs": [[[1, 1], [0, 0]], [[0, 0], [1, 1]]],
}
WORDY_COIN = named("coin", "constant", play=dict.fromkeys(WORDY, 0.5))


@pytest.fixture(scope="module")
def own_server(tmp_path_factory):
    """Nothing else holds its memory, and it soon gives up on a connection."""
    with tampered(Process(tmp_path_factory.mktemp("own")), HASTY) as server:
        yield server


@pytest.fixture
def connect(own_server):
    with ExitStack() as stack:

        def connect(text):
            connection = socket.create_connection(("127.0.0.1", own_server.port), timeout=60)
            connection.sendall(text.encode())
            return stack.enter_context(connection)

        yield connect


def new_user(server, name="user"):
    key = answer(server.api().post("/v1/keys", json={"name": name}), 201)
    return server.api(key["key"]), key["id"]


def held(server):
    with server.api() as api:
        return metric(api, "arena_memory_held_bytes")


def status_of(connection):
    return int(connection.recv(12).split()[1])


def bytes_until_closed(connection):
    count = 0
    try:
        while received := connection.recv(2**20):
            count += len(received)
    except ConnectionError:
        pass
    return count


@pytest.mark.parametrize("key", ["", "Authorization: Bearer wrong\r\n"])
@pytest.mark.parametrize("path", ["/v1/tournaments", "/v1/games", "/v1/classes/c/keys.csv"])
def test_the_key_is_checked_before_the_body_is_read(connect, key, path):
    head = f"POST {path} HTTP/1.1\r\n{key}Content-Type: application/json\r\nContent-Length: 99\r\n"
    assert status_of(connect(f"{head}\r\n")) == 401


def test_a_private_server_reads_no_body_without_a_key(tmp_path):
    with Process(tmp_path, workers=0, private=True) as server:
        for path in ("analyses/long-run", "imports/nfg"):
            with socket.create_connection(("127.0.0.1", server.port), timeout=60) as connection:
                connection.sendall(
                    f"POST /v1/{path} HTTP/1.1\r\nContent-Length: 9\r\n\r\n".encode()
                )
                assert status_of(connection) == 401


def test_a_refusal_ends_a_connection_that_waits_to_send_its_body(connect):
    head = "POST /v1/games HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 9\r\n\r\n"
    assert b"connection: close" in connect(head).recv(10_000).lower()


def test_a_body_of_no_stated_length_is_read_whole(sqlite_api):
    rows = (b"0.25,0.5\n" * 20_000 for _ in range(5))
    table = answer(sqlite_api.post("/v1/imports/csv", content=rows))["opponent"]["definition"]
    assert len(table["costs"]) == 100_000


@pytest.mark.parametrize(
    ("typed", "size"),
    [("1.5GiB", 3 * 2**29), (" 500 mb", 5 * 10**8), ("2Gi", 2**31), ("1,5GB", None), ("512", None)],
)
def test_a_size_needs_a_unit(typed, size):
    with nullcontext() if size else pytest.raises(ValueError, match="not a size like"):
        assert Settings(quota=typed).quota == size


def test_json_is_bounded_whatever_it_is_sent_as(sqlite_api):
    refusal = sqlite_api.post("/v1/imports/axelrod", content=b"[" + b"[]," * 2_000_000 + b"[]]")
    assert "arrays and objects" in answer(refusal, 413)["detail"]


def test_too_many_strategies_are_refused_unparsed(sqlite_api):
    body = b'{"kind"' * (limits.STRATEGIES.most + 2)
    refusal = sqlite_api.post("/v1/analyses/long-run", content=body, headers=JSON)
    assert str(limits.STRATEGIES) in answer(refusal, 422)["detail"]


def test_unfinished_uploads_hold_bounded_memory_for_a_bounded_time(own_server, connect):
    head = f"POST /v1/imports/csv HTTP/1.1\r\nContent-Length: {limits.BODY_BYTES.most}\r\n\r\n"
    uploads = [connect(head + "x" * 200_000) for _ in range(12)]
    assert 0 < eventually(lambda: held(own_server)) <= 2**30 / 4
    assert own_server.api(None).get("/v1/games").status_code == 200
    assert {status_of(upload) for upload in uploads} == {408}
    eventually(lambda: held(own_server) == 0)


@pytest.mark.parametrize(
    "said", ["", "GET /healthz HT", "GET /healthz HTTP/1.1\r\n\r\nGET /hea"], ids=repr
)
def test_an_idle_connection_is_closed(connect, said):
    assert bool(bytes_until_closed(connect(said))) == ("\r\n" in said)


def test_endless_headers_are_refused(connect):
    connection = connect("GET /healthz HTTP/1.1\r\nX: " + "x" * (limits.HEAD_BYTES.most + 1))
    assert status_of(connection) == 400


def test_a_history_is_bounded_in_bytes_and_dropped_if_unread(own_server, connect):
    api = own_server.api()
    path = api.play([WORDY_COIN], game=WORDY_GAME, turns=100_000, repetitions=1)
    history, turns = f"{path}/matches/0/history?limit=100000", []
    unread = connect(f"GET {history} HTTP/1.1\r\n\r\n")
    while history:
        response = api.get(history)
        assert len(response.content) <= limits.PAGE_BYTES.most
        page = response.json()
        assert page["start"] == sum(turns)
        history, turns = page["next"], [*turns, len(page["actions"][0])]
    assert (sum(turns), len(turns)) == (100_000, 3)
    eventually(lambda: held(own_server) == 0)
    assert bytes_until_closed(unread) < turns[0] * 400


def test_a_list_of_large_items_has_shorter_pages(own_server):
    api = own_server.api()
    late = program("if len(mine) == 200: 1 / 0\nreturn game.actions[0]")
    opponents = [named(f"opponent {n}", "constant", play=WORDY[0]) for n in range(250)]
    settings = {"game": WORDY_GAME, "opponents": opponents, "turns": 201, "repetitions": 1}
    path = api.play([{"name": "late", "definition": late}], **settings)
    first = api.get(f"{path}/matches?limit=1000")
    assert len(first.content) <= limits.PAGE_BYTES.most
    items = first.json()["items"] + api.read(first.json()["next"])["items"]
    assert [item["players"][1] for item in items] == [each["name"] for each in opponents]


def test_work_stops_when_its_requester_has_gone(own_server, connect):
    busy = program("for _ in range(7000): pass\nreturn 'C'")["source"]
    players = [named(f"p{n}", "python", source=f"# {n}\n{busy}") for n in range(2000)]
    body = json.dumps(
        {"name": "left", "game": "prisoners-dilemma", "players": players, "turns": 30}
    )
    head = f"POST /v1/tournaments HTTP/1.1\r\nAuthorization: Bearer {ADMIN_KEY}\r\n"
    posted = connect(
        f"{head}Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n{body}"
    )
    eventually(lambda: held(own_server) > 2**22)
    posted.close()
    eventually(lambda: held(own_server) == 0)
    assert '"path": "/v1/tournaments", "status": 408' in own_server.log.read_text()
    assert "left" not in {each["name"] for each in own_server.api().items("/v1/tournaments")}


def test_work_that_was_priced_too_low_holds_up_nobody_else(server):
    (hog, hog_id), (other, _) = new_user(server), new_user(server)
    late = {
        "name": "late",
        "definition": program("if len(mine) > 30: sum(range(20_000))\nreturn 'C'"),
    }
    settings = {"opponents": ["grudger"], "turns": 90_000, "repetitions": 1}
    paths = [hog.queue([late], **settings) for _ in range(6)]
    eventually(lambda: hog.read(paths[0])["progress"]["done"])
    other.play(["grudger", "random"])
    assert "finished" not in {hog.read(path)["status"] for path in paths}

    admin = server.api()
    admin.delete(f"/v1/keys/{hog_id}")
    ends = {(each["status"], each["error"]) for each in map(admin.read, paths)}
    assert ends == {("cancelled", "its owner's key was revoked")}
    eventually(lambda: held(server) == 0)


def test_a_key_stores_no_more_than_its_quota(tmp_path, database_url):
    with Process(tmp_path, database_url=database_url, quota="100 KiB") as server:
        (user, _), (other, _) = new_user(server), new_user(server)
        large = {"players": ["random"], "turns": 100_000, "repetitions": 3}
        kept = user.play(**large)
        path = user.queue(**large, wait=60)
        failed = user.read(path)
        assert failed["status"] == "failed"
        assert "quota" in failed["error"]

        table = {"name": "table", "definition": {"kind": "cycle", "play": ["C", "D"] * 5_000}}
        assert "quota" in answer(user.post("/v1/strategies", json=table), 403)["detail"]
        assert user.get("/v1/strategies/table").status_code == 404
        assert other.post("/v1/strategies", json=table).status_code == 201
        server.api().play(**large | {"repetitions": 10})

        for each in (kept, path):
            user.delete(each)
        assert user.post("/v1/strategies", json=table).status_code == 201
