"""What a person does on any page."""

from playwright.sync_api import expect

from harness.servers import ADMIN_KEY

expect.set_options(timeout=30_000)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def sign_in(page, key=ADMIN_KEY, then="/"):
    page.goto(f"/sign-in?next={then}")
    page.get_by_label("Key").fill(key)
    button(page, "Sign in").click()
    page.wait_for_url(lambda url: "/sign-in" not in url)
    expect(button(page, "Sign out")).to_be_visible()


def sign_out(page):
    button(page, "Sign out").click()
    expect_signed_out(page)


def expect_signed_out(page):
    expect(page.locator("body[data-viewer=''] .account")).to_be_attached()
