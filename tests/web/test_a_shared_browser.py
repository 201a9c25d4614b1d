"""Ada and then Bob use one browser, and Bob finds nothing of hers."""

import time

import pytest
from playwright.sync_api import expect

from app.services.people import tickets
from harness.servers import ADMIN_KEY
from tests.browsing import button, expect_signed_out, sign_in, sign_out
from tests.contests import Contest, answer

SECRET = "# Ada's secret"


@pytest.fixture
def contest(sqlite_api):
    contest = Contest(sqlite_api, joinable=True)
    contest.editor = contest.path.removeprefix("/v1") + "/submit"
    return contest


@pytest.fixture
def ada(page, contest):
    """Her tab, with a draft in it."""
    sign_in(page, contest.key("Ada"), contest.editor)
    page.get_by_label("Source").fill(SECRET)
    page.get_by_label("Entry name").fill("Ada's entry")
    return page


def new_tab(page, address):
    tab = page.context.new_page()
    tab.goto(address)
    return tab


def expect_viewer(page, name):
    expect(page.locator(".account span")).to_have_text(name)


def assert_no_trace(page, contest):
    page.wait_for_load_state()
    held = page.evaluate(
        """JSON.stringify([document.documentElement.outerHTML, localStorage, sessionStorage,
        [...document.querySelectorAll("input, textarea")].map((field) => field.value)])"""
    )
    assert "Ada" not in held
    assert contest.key("Ada") not in held


def lose_key(contest, how):
    path = f"/v1/keys/{contest.read('Ada', '/v1/whoami')['id']}"
    lost = contest.api.delete(path) if how == "revoked" else contest.api.post(f"{path}/rotate")
    assert lost.is_success
    return lost


def test_back_shows_nothing(ada, contest):
    ada.get_by_role("link", name="Expert Arena").click()
    ada.get_by_label("Name", exact=True).fill("Ada's tournament")
    ada.get_by_role("link", name="Catalogue").click()
    sign_out(ada)
    for field in ("Turns", "Source"):
        ada.evaluate("history.back()")
        expect(ada.get_by_label(field, exact=True)).to_be_visible()
        expect_signed_out(ada)
        assert_no_trace(ada, contest)
    assert ada.context.cookies() == []


def test_a_page_is_emptied_before_the_browser_keeps_it(ada):
    ada.evaluate("dispatchEvent(new PageTransitionEvent('pagehide', {persisted: true}))")
    expect(ada.locator("body")).to_have_text("")
    ada.evaluate("dispatchEvent(new PageTransitionEvent('pageshow', {persisted: true}))")
    expect(ada.get_by_label("Source")).to_have_value(SECRET)


def test_other_tabs_follow_at_once(ada, contest):
    docs = new_tab(ada, "/docs")
    with docs.expect_event("load"):
        sign_out(new_tab(ada, "/games"))
    expect_signed_out(ada)
    assert_no_trace(ada, contest)


def test_another_person_replaces_her_in_every_tab(ada, contest):
    sign_in(ada.context.new_page(), contest.key("Bob"), "/games")
    expect_viewer(ada, "Bob")
    assert_no_trace(ada, contest)


@pytest.mark.parametrize("how", ["revoked", "rotated"])
@pytest.mark.parametrize("then", ["loads", "submits", "waits"])
def test_a_lost_key_is_forgotten(page, contest, how, then):
    page.clock.install()
    sign_in(page, contest.key("Ada"), contest.editor)
    page.get_by_label("Source").fill(SECRET)
    lose_key(contest, how)
    if then == "loads":
        with page.expect_request(lambda request: request.method == "DELETE"):
            page.reload()
    elif then == "submits":
        button(page, "Submit").click()
    else:
        page.clock.fast_forward(15_000)
    expect_signed_out(page)
    assert_no_trace(page, contest)


def test_signing_out_needs_no_server(ada, contest):
    other = new_tab(ada, contest.editor)
    ada.context.set_offline(True)
    button(ada, "Sign out").click()
    for tab in (ada, other):
        expect(tab.get_by_role("status")).to_contain_text("You are signed out")
        expect(tab.get_by_role("status")).to_contain_text("The server cannot be reached")
        assert_no_trace(tab, contest)
    ada.context.set_offline(False)
    assert other.request.get("/v1/whoami").status == 401
    button(ada, "Load the page again").click()
    expect_signed_out(ada)
    sign_in(ada, contest.key("Bob"))
    expect_viewer(ada, "Bob")


def test_the_cookie_does_not_outlast_the_kept_key(ada, contest):
    ada.evaluate("localStorage.removeItem('arena.key')")
    ada.reload()
    expect_signed_out(ada)
    assert_no_trace(ada, contest)


def test_a_draft_of_the_first_release_is_nobodys(page, contest):
    sign_in(page, contest.key("Bob"), "/games")
    name = "arena.draft" + contest.editor.removesuffix("/submit")
    page.evaluate("([name, text]) => localStorage.setItem(name, text)", [name, SECRET])
    page.goto(contest.editor)
    assert_no_trace(page, contest)


def test_a_visitor_keeps_their_text_and_their_new_key_is_shown_once(page, contest):
    page.goto(contest.editor)
    page.get_by_label("Source").fill(SECRET)
    other = new_tab(page, contest.editor)
    assert_no_trace(other, contest)
    page.get_by_role("link", name="Sign in or join").click()
    page.get_by_label("Join code").fill(contest.created["join_code"])
    page.get_by_label("Your name").fill("Ada")
    button(page, "Join").click()
    expect_viewer(page, "Ada")
    contest.keys["Ada"] = page.locator("#joined pre").inner_text()
    page.get_by_role("link", name="Write your entry").click()
    expect(page.get_by_label("Source")).to_have_value(SECRET)
    sign_out(page)
    assert_no_trace(page, contest)
    page.evaluate("history.back()")
    expect(page.get_by_label("Join code")).to_have_value("")
    assert_no_trace(page, contest)


def test_a_link_signs_in_and_leaves_no_key_behind(ada, contest, sqlite_server):
    key = contest.key("Bob")
    ada.goto(f"/sign-in?next={contest.editor}#key={key}")
    expect_viewer(ada, "Bob")
    expect(ada.get_by_label("Source")).to_be_visible()
    assert_no_trace(ada, contest)
    history = ada.context.new_cdp_session(ada).send("Page.getNavigationHistory")
    assert not [entry for entry in history["entries"] if key in entry["url"]]
    assert key not in sqlite_server.log.read_text()


def test_a_stale_link_says_so_and_the_new_one_works(ada, contest):
    rotated = answer(lose_key(contest, "rotated"))["key"]
    ada.goto(f"/sign-in#key={contest.key('Ada')}")
    expect(ada.get_by_role("alert")).to_contain_text("The key is unknown")
    assert "#" not in ada.url
    ada.goto(f"/sign-in#key={rotated}")
    expect_viewer(ada, "Ada")


def test_a_ticket_signs_the_owner_in(page):
    page.goto(f"/sign-in#key={tickets.issue(ADMIN_KEY, time.time())}")
    expect_viewer(page, "admin")
