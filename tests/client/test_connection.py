"""Retries and defaults. No request in here leaves the process, or goes past our own server."""

import socket
from types import SimpleNamespace

import httpx
import pytest

from app.client import Client, ClientError, RefusedError, UnreachableError, address, connection
from app.client.errors import UnfinishedError
from app.settings import Settings
from harness.servers import ADMIN_KEY

QUEUED = httpx.Response(202, json={"id": "t1"})
BROKEN = httpx.ReadError("the connection was reset")


def problem(status, retry_after="1"):
    headers = {"Content-Type": "application/problem+json", "Retry-After": retry_after}
    return httpx.Response(status, json={"detail": "not now"}, headers=headers)


@pytest.fixture(autouse=True)
def clean_environment(monkeypatch, tmp_path):
    for name in ("URL", "KEY", "ADMIN_KEY", "PORT"):
        monkeypatch.delenv(f"ARENA_{name}", raising=False)
    monkeypatch.setenv("ARENA_DATA_DIR", str(tmp_path))


@pytest.fixture
def scripted(monkeypatch):
    def make(*answers, url="http://arena.invalid", **options):
        client, left = Client(url, **options), list(answers)
        client.sent, client.pauses = [], []

        def answer(request):
            client.sent.append(request)
            if isinstance(next_one := left.pop(0), Exception):
                raise next_one
            return next_one

        monkeypatch.setattr(connection.time, "sleep", client.pauses.append)
        client._connection.http._transport_for_url = lambda _: httpx.MockTransport(answer)
        return client

    return make


def test_a_queueing_post_is_repeated_under_one_idempotency_key(scripted):
    client = scripted(BROKEN, problem(429, "7"), problem(503), QUEUED, QUEUED)
    assert client.queue(["random"]).id == "t1"
    assert client.pauses == [0.25, 7, 1]
    assert len({request.headers["Idempotency-Key"] for request in client.sent}) == 1
    client.queue(["random"])
    assert len({request.headers["Idempotency-Key"] for request in client.sent}) == 2


@pytest.mark.parametrize("failure", [BROKEN, problem(503)])
def test_other_writes_are_sent_once(scripted, failure):
    client = scripted(failure)
    with pytest.raises(ClientError):
        client.keys.create("Ada")
    assert len(client.sent) == 1


@pytest.mark.parametrize(
    ("answers", "error"),
    [
        ([BROKEN] * 4, UnreachableError),
        ([problem(503)] * 4, RefusedError),
        ([problem(429, "3600")], RefusedError),
        ([problem(404)], RefusedError),
        ([httpx.Response(200, text="<html>")], UnreachableError),
        ([httpx.Response(302, headers={"Location": "/login"})], UnreachableError),
    ],
)
def test_retries_end(scripted, answers, error):
    client = scripted(*answers)
    with pytest.raises(error):
        client.whoami()
    assert len(client.sent) == len(answers)


@pytest.mark.parametrize(
    ("patience", "timeout", "waits"),
    [(300, 22.15, [20, 2, 0, 0, 0]), (300, 0, [0]), (5, 4, [2, 2])],
)
def test_a_wait_is_in_whole_seconds_and_ends_on_time(monkeypatch, patience, timeout, waits):
    clock, asked = SimpleNamespace(now=0.0), []

    def pass_time(seconds):
        clock.now += seconds

    def still_running(request):
        asked.append(int(request.headers["Prefer"].removeprefix("wait=")))
        pass_time(asked[-1])
        return httpx.Response(200, json={"status": "running"})

    time = SimpleNamespace(monotonic=lambda: clock.now, sleep=pass_time)
    monkeypatch.setattr(connection, "time", time)
    client = Client("http://arena.invalid", timeout=patience)
    client._connection.http._transport_for_url = lambda _: httpx.MockTransport(still_running)
    with pytest.raises(UnfinishedError):
        client.tournament("t1").wait(timeout=timeout)
    assert (asked, clock.now) == (waits, pytest.approx(timeout))


def test_pages_are_fetched_lazily_and_only_from_the_given_address(scripted):
    first = {"items": [1, 2], "next": "http://elsewhere.invalid/v1/contests?start=2"}
    client = scripted(
        httpx.Response(200, json=first),
        httpx.Response(200, json={"items": [3], "next": None}),
        url="http://arena.invalid/under",
    )
    found = client.contests()
    assert (next(found), next(found), len(client.sent)) == (1, 2, 1)
    assert list(found) == [3]
    assert client.sent[1].url == "http://arena.invalid/under/v1/contests?start=2"


def test_an_event_stream_that_breaks_is_opened_again(scripted):
    def stream(*statuses):
        text = "".join(f'data: {{"status": "{status}"}}\n\n' for status in statuses)
        return httpx.Response(200, text=text, headers={"Content-Type": "text/event-stream"})

    client = scripted(stream("queued", "running"), BROKEN, stream("running", "finished"))
    statuses = [event["status"] for event in client.tournament("t1").events()]
    assert statuses == ["queued", "running", "finished"]


@pytest.mark.parametrize("name", ["", ".", "..", "a/entries"])
def test_a_name_cannot_lead_to_another_route(scripted, name):
    with pytest.raises(RefusedError, match="nothing can be stored"):
        scripted().contest(name).delete()


@pytest.mark.parametrize(
    ("host", "sent"),
    [
        *((host, "Bearer from-file") for host in ("127.0.0.1", "localhost", "[::1]")),
        *((host, None) for host in ("arena.invalid", "localhost.invalid", "127.0.0.1.invalid")),
    ],
)
def test_the_admin_key_file_stays_on_loopback(scripted, tmp_path, host, sent):
    (tmp_path / "admin.key").write_text("from-file\n")
    client = scripted(QUEUED, url=f"http://{host}")
    client.whoami()
    assert client.sent[0].headers.get("Authorization") == sent


def test_the_order_of_the_defaults(monkeypatch, tmp_path):
    monkeypatch.setenv("ARENA_PORT", "1")
    assert Client().url == "http://127.0.0.1:1"
    address.address_file().write_text("http://127.0.0.1:2")
    assert Client().url == "http://127.0.0.1:2"
    monkeypatch.setenv("ARENA_URL", "http://127.0.0.1:3/")
    assert Client().url == "http://127.0.0.1:3"
    for name in ("ARENA_ADMIN_KEY", "ARENA_KEY"):
        monkeypatch.setenv(name, name)
        assert Client()._connection.http.headers["Authorization"] == f"Bearer {name}"
    assert "Authorization" not in Client(key="")._connection.http.headers
    monkeypatch.delenv("ARENA_DATA_DIR")
    assert address.data_dir() == Settings().data_dir


@pytest.mark.parametrize("url", ["arena.invalid", "ftp://arena.invalid", "http://", "http://a:b"])
def test_a_bad_address_is_refused(url):
    with pytest.raises(ClientError, match="is not an address"):
        Client(url)


def test_a_proxy_does_not_capture_loopback(monkeypatch, sqlite_server):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        for name in ("http_proxy", "HTTP_PROXY", "ALL_PROXY"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{deaf.getsockname()[1]}")
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        with Client(sqlite_server.url, ADMIN_KEY, retries=0) as client:
            assert client.whoami()["role"] == "admin"
