"""The main flows, in Chromium."""

import re

from playwright.sync_api import expect

from tests.browsing import button, sign_in
from tests.contests import Contest, constant
from tests.pages import HOSTILE


def test_start_a_tournament_and_open_a_match(page):
    sign_in(page)
    expect(page.locator("#picked")).to_contain_text("7 picked")
    button(page, "Clear").click()
    button(page, "Start the tournament").click()
    expect(page.get_by_role("alert")).to_have_text("Pick at least one player")
    for words, name in (("pavlov", "win-stay-lose-shift"), ("hedge", "hedge")):
        page.locator("#filter").fill(words)
        expect(page.get_by_label("always-defect", exact=True)).to_be_hidden()
        page.get_by_label(name, exact=True).check()
    page.get_by_label("Turns", exact=True).fill("30")
    button(page, "Start the tournament").click()

    page.get_by_role("link", name="Learning").click()
    page.locator("#learning select").select_option("hedge")
    button(page, "Show").click()
    expect(page.locator("#learning .key")).to_have_text("win-stay-lose-shift")
    page.get_by_role("link", name="Payoffs").click()
    page.locator("#payoffs td a").first.press("ArrowRight")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Regret of hedge")).to_be_visible()
    page.get_by_role("link", name="Repetition 3").click()
    expect(page.locator(".moves .cell")).to_have_count(3 * 30)
    page.locator("#trace").scroll_into_view_if_needed()
    expect(page.locator("#trace .frame polyline")).to_have_count(2)


def test_follow_and_cancel_a_tournament(page, sqlite_api):
    sign_in(page)
    page.goto(sqlite_api.queue(["random", "sea"], turns=10**8, repetitions=3).removeprefix("/v1"))
    expect(page.locator("output")).to_have_text(re.compile("^[1-9]"))
    button(page, "Cancel the tournament").click()
    expect(page.locator(".status")).to_have_text("Cancelled")


def test_join_mend_an_error_and_submit(page, sqlite_api):
    contest = Contest(sqlite_api, house=["tit-for-tat", "always-cooperate"], joinable=True)
    page.goto(contest.path.removeprefix("/v1"))
    page.get_by_role("link", name="Submit an entry").click()
    page.get_by_role("link", name="Sign in or join").click()
    page.get_by_label("Join code").fill(contest.created["join_code"])
    page.get_by_label("Your name").fill(HOSTILE[1])
    button(page, "Join").click()
    expect(page.locator("#joined pre")).to_contain_text("arena_")
    page.get_by_role("link", name="Write your entry").click()

    page.get_by_label("Entry name").fill(HOSTILE[1])
    source = page.get_by_label("Source")
    source.clear()
    page.keyboard.type(
        "def strategy(mine, theirs, memory, game):\nprint('<b>hello')\nreturn theirs[-1]"
    )
    page.keyboard.press("Shift+Tab")
    expect(source).to_have_value(re.compile("\nreturn"))
    page.keyboard.press("Home")
    page.keyboard.press("Tab")
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(page.get_by_role("combobox", name="Opponent")).to_be_focused()
    button(page, "Try it").click()
    expect(page.locator("#result")).to_contain_text("Line 3: IndexError")
    expect(page.locator("#result pre")).to_have_text("<b>hello")
    expect(page.locator(".gutter .failed")).to_have_text("3")

    button(page, "Line 3").click()
    page.keyboard.type("    return 'D'")
    page.reload()
    page.get_by_label("Entry name").fill(HOSTILE[1])
    page.get_by_role("combobox", name="Opponent").select_option("always-cooperate")
    button(page, "Try it").click()
    expect(page.locator("#result")).to_contain_text("You scored 5.000")
    button(page, "Submit").click()
    expect(page.locator("#result h2")).to_have_text("Ranked 1, with 3.100 per turn")
    page.get_by_label("Start from").select_option(label="JSON: one action")
    button(page, "Submit").click()
    expect(page.locator("#result h2")).to_have_text("Ranked 1, with 3.000 per turn")
    page.get_by_role("link", name="See its results").click()
    page.get_by_role("link", name="tit-for-tat").click()
    page.get_by_role("link", name="Repetition 0").click()
    expect(page.locator("#score .key")).to_contain_text(HOSTILE[1])
    button(page, "Sign out").click()
    expect(page.get_by_role("heading", name=re.compile("Forbidden|Sign in"))).to_be_visible()
    assert page.evaluate("localStorage.length") == 0


def test_the_leaderboard_is_live(page, sqlite_api):
    contest = Contest(sqlite_api, house=["always-cooperate"], closes_at="2999-01-01T00:00:00Z")
    contest.enter("dove", constant("C"))
    page.goto(contest.path.removeprefix("/v1") + "?projected=true")
    expect(page.get_by_role("timer")).to_have_text(re.compile(r"\d+ d \d+ h"))
    contest.enter(HOSTILE[0], constant("D"))
    rows = page.locator("tbody tr")
    expect(rows.first).to_contain_text(HOSTILE[0])
    expect(rows.filter(has_text="dove")).to_contain_text("▼1")
    contest.close()
    expect(page.locator("#clock")).to_contain_text("Final result")


def test_a_lost_cookie_is_renewed_and_signing_in_stays_on_the_site(page, sqlite_server):
    # The same server, under another origin.
    sign_in(page, then=f"//localhost:{sqlite_server.port}/games")
    assert page.url == f"{sqlite_server.url}/"
    page.context.clear_cookies()
    page.goto("/games")
    expect(button(page, "Sign out")).to_be_visible()


def test_nothing_is_wider_than_a_phone(page, sqlite_api):
    players = [{"name": "w" * 200, "definition": {"kind": "sea"}}, "random"]
    tournament = sqlite_api.play(players, turns=20, name="w" * 200).removeprefix("/v1")
    contest = Contest(sqlite_api, house=players).path.removeprefix("/v1")
    page.set_viewport_size({"width": 375, "height": 6000})
    for address in ("/", tournament, f"{tournament}/matches/10", contest, f"{contest}/submit"):
        page.goto(address)
        expect(page.locator("[aria-busy]")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") == 375, address


def test_swagger_ui_runs_under_its_policy(page):
    page.goto("/docs")
    expect(page.get_by_text("Create Tournament")).to_be_visible()


def test_an_entry_is_not_named_after_its_author(page, sqlite_api):
    contest = Contest(sqlite_api, house=["tit-for-tat"])
    sign_in(page, contest.key("Ada Lovelace"), contest.path.removeprefix("/v1") + "/submit")
    expect(page.get_by_label("Entry name")).to_have_value("")
    expect(page.get_by_text("Left empty, it gets a pseudonym")).to_be_visible()
    page.get_by_label("Entry name").fill("  ")
    with page.expect_request("**/entries") as sent:
        button(page, "Submit").click()
    assert list(sent.value.post_data_json) == ["definition"]


def test_a_version_that_failed_says_why(page, sqlite_api):
    contest = Contest(sqlite_api, house=["tit-for-tat"])
    sign_in(page, contest.key("ada"), contest.path.removeprefix("/v1") + "/submit")
    fault = {"cause": "KeyError: 7", "line": 3, "turn": 1, "mine": ["C"], "theirs": ["D"]}
    entry = {"id": "1", "status": "failed", "error": "it crashed", "fault": fault, "standing": None}
    page.route("**/entries", lambda route: route.fulfill(status=202, json=entry))
    button(page, "Submit").click()
    for words in ("your earlier one stays on the board", "It crashed", "Line 3: KeyError: 7"):
        expect(page.locator("#result")).to_contain_text(words)
