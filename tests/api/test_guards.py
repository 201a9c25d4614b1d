"""Limits on requests, and what an operator sees."""

import json
import socket
from contextlib import ExitStack

import pytest

from app import limits
from app.local import named
from harness.servers import ADMIN_KEY, Process, eventually, metric

JSON = {"Content-Type": "application/json"}


def new_entrant(server, name):
    return server.api(server.api().post("/v1/keys", json={"name": name}).json()["key"])


@pytest.mark.parametrize(("item", "cause"), [(b"[],", "arrays and objects"), (b"0,", "values")])
def test_json_that_unfolds_hugely(sqlite_api, item, cause):
    response = sqlite_api.post("/v1/games", content=b"[" + item * 8_000_000 + b"0]", headers=JSON)
    assert response.status_code == 413
    assert cause in response.json()["detail"]


@pytest.mark.parametrize(
    "definition",
    [
        {"kind": "cost_table", "costs": [["x"] * 500] * 500},
        {"kind": "constant", "play": {f"a{n}": "x" for n in range(100_000)}},
        {"kind": "hedge"} | {f"a{n}": 0 for n in range(100_000)},
    ],
    ids=["list", "object", "fields"],
)
def test_a_flood_of_mistakes_is_one_error(sqlite_api, definition):
    response = sqlite_api.post("/v1/strategies", json={"name": "flood", "definition": definition})
    assert (response.status_code, len(response.json()["errors"])) == (422, 1)


@pytest.mark.parametrize("depth", [50, 200, 300, 100_000])
def test_deep_json_is_refused(sqlite_api, depth):
    opening = b'{"name": "n", "definition": {"kind": "sea", "experts": ['
    body = opening * depth + b'"tft"' + b"]}}" * depth
    assert sqlite_api.post("/v1/strategies", content=body, headers=JSON).status_code in (400, 422)


def test_a_key_is_rate_limited_and_the_admin_is_not(sqlite_server, sqlite_api):
    student = new_entrant(sqlite_server, "hasty")
    for client, last in ((student, 429), (sqlite_api, 422)):
        for _ in range(limits.WRITES_A_MINUTE.most + 1):
            response = client.post("/v1/games")
        assert response.status_code == last
    refusal = student.delete("/v1/tournaments/none")
    assert "600 writes a minute" in refusal.json()["detail"]
    assert 0 < int(refusal.headers["Retry-After"]) <= 60


def test_an_idle_private_server(tmp_path):
    with Process(tmp_path, workers=0, private=True) as server, ExitStack() as stack:
        student, stranger = new_entrant(server, "eager"), server.api(None)
        for _ in range(limits.QUEUED_TOURNAMENTS.most):
            path = student.queue([named("c", "constant", play="C")])
        refusal = student.post("/v1/tournaments", json={"game": "chicken", "players": ["random"]})
        assert refusal.status_code == 429
        assert "100 unfinished tournaments" in refusal.json()["detail"]
        assert metric(student, "arena_queue_depth") == 100

        assert [stranger.get(each).status_code for each in (path, "/metrics", "/healthz")] == [
            401,
            401,
            200,
        ]

        request = (
            f"GET {path}/events HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {ADMIN_KEY}\r\n\r\n"
        )

        admin = server.api()

        def is_full_after(streams):
            for _ in range(streams):
                stream = stack.enter_context(socket.create_connection(("127.0.0.1", server.port)))
                stream.send(request.encode())
            return admin.get(path, headers={"Prefer": "wait=0"}).status_code == 429

        # A question can itself take the last place, and so turn a stream away.
        is_full_after(limits.STREAMS_PER_OWNER.most)
        eventually(lambda: is_full_after(1))
        assert student.get(path, headers={"Prefer": "wait=0"}).status_code == 200
        stack.close()
        eventually(lambda: admin.get(path, headers={"Prefer": "wait=0"}).status_code == 200)


def test_logs_are_json_with_request_ids_and_no_secrets(sqlite_server, sqlite_api):
    response = sqlite_api.get("/v1/games?q=hush", headers={"X-Request-Id": "find-me"})
    text = sqlite_server.log.read_text()
    (line,) = [
        line for line in map(json.loads, text.splitlines()) if line.get("request_id") == "find-me"
    ]
    assert (line["path"], line["status"]) == ("/v1/games", 200)
    assert ADMIN_KEY not in text
    assert "hush" not in text
    assert response.headers["X-Request-Id"] == "find-me"
    assert "default-src 'self'" in response.headers["Content-Security-Policy"]


def test_metrics_count_turns_and_requests(api):
    before = metric(api, "arena_request_seconds_count")
    api.play(["random"], turns=100, repetitions=3)
    assert metric(api, "arena_turns_played_total") >= 300
    assert metric(api, "arena_request_seconds_count") > before
    assert metric(api, "arena_workers") == 1
