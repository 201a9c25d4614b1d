"""The pages in Chromium, behind nginx. A request that misses the sub-path is a console error."""

import re

import pytest
from playwright.sync_api import expect

from harness.servers import ADMIN_KEY
from tests.browsing import button, sign_out
from tests.contests import Contest, constant
from tests.deployment.nginx import nginx


@pytest.fixture(scope="module")
def origin(tmp_path_factory, sqlite_server):
    with nginx(tmp_path_factory.mktemp("nginx"), sqlite_server) as origin:
        yield origin


@pytest.fixture
def site(origin):
    return {"base_url": origin, "ignore_https_errors": True}


def follow_link(page, root, key, then="/"):
    page.goto(f"{root}/sign-in?next={then}#key={key}")
    expect(button(page, "Sign out")).to_be_visible()


def test_sign_in_and_play_a_tournament(page, origin, sqlite_api):
    follow_link(page, "/arena", ADMIN_KEY, then="/../elsewhere")
    assert page.url == f"{origin}/arena/"
    (cookie,) = page.context.cookies()
    assert (cookie["path"], cookie["secure"], cookie["httpOnly"]) == ("/arena/", True, True)

    expect(page.locator("#picked")).to_contain_text("7 picked")
    page.get_by_label("Turns", exact=True).fill("10")
    button(page, "Start the tournament").click()
    button(page, "Publish it").click()
    button(page, "Make it private").click()
    expect(button(page, "Publish it")).to_be_visible()

    endless = sqlite_api.queue(["random", "sea"], turns=10**8, repetitions=3)
    page.goto(endless.replace("/v1", "/arena"))
    button(page, "Cancel the tournament").click()
    expect(page.locator(".status")).to_have_text("Cancelled")
    sign_out(page)
    assert page.context.cookies() == []


def test_join_submit_and_watch_the_leaderboard(page, sqlite_api):
    contest = Contest(sqlite_api, house=["always-cooperate"], joinable=True)
    page.goto(contest.path.replace("/v1", "/arena"))
    page.get_by_role("link", name="Submit an entry").click()
    page.get_by_role("link", name="Sign in or join").click()
    page.get_by_label("Join code").fill(contest.created["join_code"])
    page.get_by_label("Your name").fill("Ada")
    button(page, "Join").click()
    page.get_by_role("link", name="Write your entry").click()
    page.get_by_label("Start from").select_option(label="JSON: one action")
    button(page, "Try it").click()
    expect(page.locator("#result")).to_contain_text("You scored 3.000")
    button(page, "Submit").click()
    page.get_by_role("link", name="Leaderboard").click()

    # Without an event, the page looks again only after 30 s.
    with page.expect_request(re.compile("/arena/v1/.*/events")):
        page.get_by_role("link", name="Projector view").click()
    contest.enter("hawk", constant("D"))
    expect(page.locator("tbody tr").first).to_contain_text("hawk", timeout=20_000)


def test_swagger_ui_knows_the_sub_path(page):
    page.goto("/arena/docs")
    expect(page.locator(".servers select")).to_have_value("/arena")


def test_arenas_on_one_host_leave_each_other_alone(page, tmp_path, sqlite_server, sqlite_api):
    """One server stands for both, so that a cookie that strayed would be honoured."""
    contest = Contest(sqlite_api)
    editor = contest.path.removeprefix("/v1") + "/submit"
    people = {"/maths": "Ada", "/maths/2": "Bob"}
    with nginx(tmp_path, sqlite_server, people) as origin:
        tabs = {name: page.context.new_page() for name in people.values()}
        for root, name in people.items():
            follow_link(tabs[name], origin + root, contest.key(name), editor.replace("%", "%25"))
            tabs[name].get_by_label("Source").fill(f"# {name}")
        # Ada's cookies reach both paths, and she is the first to sign out.
        for name, tab in tabs.items():
            tab.reload()
            expect(tab.locator(".account span")).to_have_text(name)
            expect(tab.get_by_label("Source")).to_have_value(f"# {name}")
            sign_out(tab)
            tab.close()
        assert page.context.cookies() == []
