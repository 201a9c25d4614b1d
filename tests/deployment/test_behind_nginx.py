"""The API, the client and the command, through TLS and under a sub-path."""

import csv
import json
import os
import re
import secrets
import ssl
import subprocess
import sys
from urllib.parse import quote

import httpx
import pytest

from app import limits
from app.client import Client, RefusedError, UnreachableError, connection
from harness.servers import ADMIN_KEY, ROOT
from tests.contests import bearer, constant
from tests.deployment.nginx import CERTIFICATE, nginx
from tests.pages import Html

PLAYERS = ["tit-for-tat", "sea"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("nginx")


@pytest.fixture(scope="module")
def origin(folder, sqlite_server):
    with nginx(folder, sqlite_server) as origin:
        yield origin


@pytest.fixture
def http(origin, folder):
    trusting = ssl.create_default_context(cafile=folder / CERTIFICATE)
    options = {"verify": trusting, "trust_env": False, "timeout": 120}
    with httpx.Client(base_url=origin, headers=bearer(ADMIN_KEY), **options) as client:
        yield client


@pytest.fixture
def arena(origin, folder, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(folder / CERTIFICATE))
    with Client(f"{origin}/arena", ADMIN_KEY) as client:
        yield client


@pytest.fixture
def name():
    """nginx decodes a path, and encodes it again."""
    return f"é %41 #?+ {secrets.token_hex(4)}"


def test_every_location_leads_to_what_was_made(http, name):
    def made(path, **body):
        location = http.post(path, json=body).raise_for_status().headers["Location"]
        assert location.startswith("/arena/v1/")
        http.get(location).raise_for_status()
        return location

    made("/arena/v1/tournaments", game="chicken", players=PLAYERS, turns=5)
    made("/arena/v1/strategies", name=name, definition=constant("C"))
    contest = made("/arena/v1/contests", name=name, game="prisoners-dilemma", house=PLAYERS)
    made(f"{contest}/entries", definition=constant("C"))
    assert made(f"{contest}/close") == contest


def test_next_pages_are_at_the_public_address(http, origin, arena, name):
    arena.create_contest(name, house=PLAYERS).submit("dove", constant("C"))
    address, ranked = f"/arena/v1/contests/{quote(name)}/leaderboard?limit=2", []
    while address:
        page = http.get(address).raise_for_status().json()
        ranked += [row["name"] for row in page["items"]]
        address = page["next"]
        assert address is None or address.startswith(f"{origin}/arena/v1/")
    assert sorted(ranked) == sorted(["dove", *PLAYERS])


@pytest.mark.parametrize(
    ("asked", "found"), [("", "/"), ("/games/", "/games"), ("/v1/games/?q=a", "/v1/games?q=a")]
)
def test_a_redirect_stays_under_the_sub_path(http, origin, asked, found):
    assert http.get(f"/arena{asked}").headers["Location"] == f"{origin}/arena{found}"


def test_a_students_link_is_at_the_public_address(arena, origin):
    made = arena.keys.for_class_as_csv(secrets.token_hex(4), b"name\nAda Lovelace\n")
    _, row = csv.reader(made.decode("utf-8-sig").splitlines())
    assert row[-1] == f"{origin}/arena/sign-in#key={row[1]}"


def sort_of(address):
    """Fixed words take turns with names and numbers, as in /tournaments/ID/matches/3."""
    url = httpx.URL(address)
    steps = re.sub("^/arena/(?:(v1|parts|static)/)?", r"\1:", url.path).split("/")
    return *steps[::2], url.path if "static" in steps[0] else len(steps), *url.params


def addresses_in(response):
    if "/parts/" in response.url.path:
        # A part answers 409 where it does not apply.
        assert response.status_code in (200, 409), response.url
        page = Html(response.json().get("html", ""))
    else:
        page = Html(response.text if "html" in response.headers["Content-Type"] else "")
        response.raise_for_status()
    attributes = ("href", "src", "action", "data-part")
    return [found for each in attributes for found in page.values(each) if found[0] != "#"]


def test_every_address_on_every_sort_of_page_leads_somewhere(http, arena):
    arena.run(PLAYERS, turns=20, repetitions=2)
    arena.create_contest(secrets.token_hex(4), house=PLAYERS).submit("dove", constant("C"))
    waiting, sorts = ["/arena/", "/arena/sign-in"], set()
    for address in waiting:
        for found in addresses_in(http.get(address)):
            assert found.startswith("/arena/"), address
            if (sort := sort_of(found)) not in sorts:
                sorts.add(sort)
                waiting.append(found)
    assert {(":contests", "entries", 4), ("parts:tournaments", "matches", "trace", 5)} <= sorts


def test_only_static_files_may_be_cached(http):
    stylesheet = next(x for x in Html(http.get("/arena/").text).values("href") if ".css" in x)
    assert "Cache-Control" not in http.get(stylesheet).raise_for_status().headers
    missing = http.get(f"{stylesheet}.gone", headers={"Accept": "text/html"})
    assert (missing.status_code, missing.headers["Cache-Control"]) == (404, "no-store")
    assert stylesheet in Html(missing.text).values("href")


def test_the_client_pages_and_streams(arena, monkeypatch):
    monkeypatch.setattr(connection, "PAGE_SIZE", 3)
    played = arena.run(PLAYERS, turns=20, repetitions=4)
    assert len(list(played.matches())) == len(list(played.histories())) > 3

    contest = arena.create_contest(secrets.token_hex(4), house=PLAYERS)
    contest.submit("dove", constant("C"))
    events = contest.events()
    assert not next(events)["final"]
    contest.close()
    assert list(events)[-1]["final"]


def test_the_client_checks_the_certificate(origin):
    with pytest.raises(UnreachableError, match="CERTIFICATE_VERIFY_FAILED"):
        Client(f"{origin}/arena", ADMIN_KEY, retries=0).whoami()


def test_the_arena_and_not_nginx_limits_a_body(arena):
    # Past the 1 MiB that nginx allows by default.
    game = b'NFG 1 R "" {"a" "b"} {2 2}' + b" " * 2**21 + b"1 1 0 0 0 0 1 1"
    assert arena.imports.nfg(game)["game"]["kind"] == "matrix"
    with pytest.raises(RefusedError, match="the body is past") as refused:
        arena.imports.nfg(bytes(limits.BODY_BYTES.most + 1))
    assert refused.value.status == 413


def test_the_command_takes_an_address_with_a_path(origin, folder):
    settings = {"ARENA_URL": f"{origin}/arena/", "ARENA_KEY": ADMIN_KEY}
    printed = subprocess.check_output(
        [sys.executable, "-m", "app", "run", *PLAYERS, "--turns", "5", "--json"],
        cwd=ROOT,
        env=os.environ | settings | {"SSL_CERT_FILE": str(folder / CERTIFICATE)},
    )
    assert sorted(row["name"] for row in json.loads(printed)["standings"]) == sorted(PLAYERS)


@pytest.mark.parametrize("prefix", ["arena", "//elsewhere.invalid", "/a/..", '/a"b', "/a;b"])
def test_a_sub_path_that_a_link_cannot_hold_is_refused(sqlite_api, prefix):
    response = sqlite_api.get("/", headers={"X-Forwarded-Prefix": prefix})
    assert response.status_code == 400
    assert "X-Forwarded-Prefix must be a path" in response.json()["detail"]
