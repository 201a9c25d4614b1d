"""ARENA_CORS_ORIGINS, as a script on another site meets it in Chromium."""

import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from pydantic import ValidationError

from app import limits
from app.settings import Settings
from harness.servers import ADMIN_KEY, Process
from tests.contests import bearer, constant

# What the script can read of an answer, which is nothing if the browser withholds it.
FETCH = """([address, options]) => fetch(address, options).then(
    (answer) => ({ status: answer.status, ...Object.fromEntries(answer.headers) }),
    () => null,
)"""


@pytest.fixture(scope="module")
def other_port(tmp_path_factory):
    files = partial(SimpleHTTPRequestHandler, directory=tmp_path_factory.mktemp("site"))
    with ThreadingHTTPServer(("127.0.0.1", 0), files) as site:
        threading.Thread(target=site.serve_forever, args=[0.05]).start()
        yield site.server_port
        site.shutdown()


@pytest.fixture(scope="module")
def arena(tmp_path_factory, other_port):
    origins = f"https://course.invalid, http://127.0.0.1:{other_port}/"
    with Process(tmp_path_factory.mktemp("arena"), workers=0, cors_origins=origins) as process:
        yield process


@pytest.fixture(scope="module")
def tab(browser):
    with browser.new_context() as context:
        yield context.new_page()


@pytest.fixture
def fetch(tab, other_port, arena):
    def fetch(path, host="127.0.0.1", server=arena, **options):
        tab.goto(f"http://{host}:{other_port}")
        return tab.evaluate(FETCH, [server.url + path, options])

    return fetch


def test_a_listed_site_writes_with_a_key(fetch):
    headers = bearer(ADMIN_KEY) | {"Content-Type": "application/json", "Prefer": "wait=0"}
    body = json.dumps({"name": "dove", "definition": constant("C")})
    made = fetch("/v1/strategies", method="POST", headers=headers, body=body)
    assert (made["status"], made["location"]) == (201, "/v1/strategies/dove")
    assert made["x-request-id"]
    assert fetch(made["location"], method="DELETE", headers=headers)["status"] == 204


def test_no_other_site_is_let_in(fetch, sqlite_server):
    assert fetch("/healthz")["status"] == 200
    assert fetch("/healthz", host="localhost") is None
    assert fetch("/healthz", server=sqlite_server) is None


def test_the_cookie_is_of_no_use(fetch, tab, arena):
    tab.request.post(f"{arena.url}/session", headers=bearer(ADMIN_KEY))
    assert tab.goto(f"{arena.url}/v1/whoami").status == 200
    assert fetch("/v1/whoami", credentials="include") is None
    assert fetch("/v1/whoami")["status"] == 401


def test_refusals_can_be_read(fetch, arena):
    assert fetch("/v1/whoami", headers=bearer("wrong"))["www-authenticate"] == "Bearer"
    headers = bearer(ADMIN_KEY) | {"Content-Type": "application/json"}
    too_many = "[" * (limits.BODY_CONTAINERS.most + 1)
    assert fetch("/v1/tournaments", method="POST", headers=headers, body=too_many)["status"] == 413
    with arena.api(key=None) as api:
        for _ in range(limits.WRITES_A_MINUTE.most):
            api.post("/session")
    hurried = fetch("/session", method="POST")
    assert (hurried["status"], hurried["retry-after"].isdecimal()) == (429, True)


@pytest.mark.parametrize(
    ("typed", "origins"),
    [
        ("", []),
        ("*", ["*"]),
        ("HTTPS://A.invalid:443/,http://[::1]:5173", ["https://a.invalid", "http://[::1]:5173"]),
        (
            " https://a.invalid  https://é.invalid, ",
            ["https://a.invalid", "https://xn--9ca.invalid"],
        ),
    ],
)
def test_origins_are_read_as_a_browser_writes_them(monkeypatch, typed, origins):
    monkeypatch.setenv("ARENA_CORS_ORIGINS", typed)
    assert list(Settings().cors_origins) == origins


@pytest.mark.parametrize(
    "typed", ["a.invalid", "https://a.invalid/page", "https://*.invalid", "ftp://a.invalid", "null"]
)
def test_what_is_no_origin_is_named(monkeypatch, typed):
    monkeypatch.setenv("ARENA_CORS_ORIGINS", f"https://good.invalid, {typed}")
    with pytest.raises(ValidationError) as refused:
        Settings()
    assert refused.value.errors()[0]["msg"].startswith(f"'{typed}' is not an origin like https://")
