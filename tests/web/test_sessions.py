"""What caches may keep, what a proxy is believed about, and who may trade a ticket."""

import time

import pytest
from fastapi import FastAPI, Request
from fastapi.testclient import TestClient

from app.api.proxies import Forwarded, is_from_this_machine
from app.server import _is_behind_proxy
from app.services.people import tickets
from app.settings import Settings
from app.web.rendering import STATIC
from harness.servers import ADMIN_KEY


def test_only_static_files_may_be_cached(sqlite_api):
    tournament = sqlite_api.play(["tit-for-tat", "random"], turns=5)
    for path in ("/", "/nowhere", "/parts/picker?game=chicken", "/v1/whoami", tournament):
        assert sqlite_api.get(path).headers["Cache-Control"] == "no-store", path
    for path in (f"{STATIC}/page.js", "/static-offline-docs/swagger-ui.css"):
        assert "Cache-Control" not in sqlite_api.get(path).raise_for_status().headers


@pytest.mark.parametrize(
    ("headers", "is_secure"),
    [
        ({"Origin": "http://arena.test"}, False),
        ({"Origin": "https://arena.test"}, True),
        ({"X-Forwarded-Proto": "https"}, True),
    ],
)
def test_the_cookie_is_secure_behind_tls(sqlite_api, headers, is_secure):
    cookie = sqlite_api.post("/session", headers=headers).headers["Set-Cookie"]
    assert ("Secure" in cookie.split("; ")) == is_secure


@pytest.mark.parametrize(
    ("published_at", "proxies", "client"),
    [
        ("127.0.0.1:8000", "", "192.0.2.2"),
        ("[::1]:8000", "", "192.0.2.2"),
        ("127.0.0.1:8000", "192.0.2.9", "testclient"),
        ("0.0.0.0:8000", "", "testclient"),
        ("8000", "", "testclient"),
        ("", "", "testclient"),
    ],
)
def test_an_address_is_believed_only_from_a_proxy(monkeypatch, published_at, proxies, client):
    monkeypatch.setenv("FORWARDED_ALLOW_IPS", proxies)
    app = FastAPI()
    settings = Settings(published_at=published_at)
    app.add_middleware(Forwarded, behind_proxy=_is_behind_proxy(settings))

    @app.get("/")
    def seen(request: Request):
        return [request.url.scheme, request.client.host]

    headers = {"X-Forwarded-Proto": "https", "X-Forwarded-For": "192.0.2.1, 192.0.2.2"}
    assert TestClient(app).get("/", headers=headers).json() == ["https", client]


def test_a_ticket_is_good_only_here_and_now(sqlite_server):
    def status(ticket, path="/session/ticket", **options):
        with sqlite_server.api(ticket) as api:
            return api.post(path, **options).status_code

    good = tickets.issue(ADMIN_KEY, time.time())
    assert status(good) == 200
    assert status(good, "/session") == 401
    assert status(good, headers={"X-Forwarded-For": "127.0.0.1"}) == 401
    prolonged = good.replace("ticket_", "ticket_9")
    for bad in (tickets.issue(ADMIN_KEY, 0), tickets.issue("other", time.time()), prolonged, None):
        assert status(bad) == 401
    elsewhere = {"headers": [], "client": ("192.0.2.1", 1), "server": ("192.0.2.2", 8000)}
    assert not is_from_this_machine(elsewhere)
