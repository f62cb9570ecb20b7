"""Forms, when the network fails, the session ends or a button is pressed twice."""

import pytest
from playwright.sync_api import expect

from tests.harness.browser import PASSWORD, sign_in

pytestmark = pytest.mark.slow

DRAFT = "Cite the checklist."


@pytest.fixture
def connection(embedded, upstream):
    return embedded.connect(upstream.url)


@pytest.fixture
def page(embedded, new_page, connection):
    page = new_page(embedded)
    sign_in(page, embedded, "admin")
    page.goto(f"/connectors/{connection.id}/")
    return page


def write(page, text):
    page.get_by_text("Edit instructions").click()
    page.get_by_role("textbox", name="Instructions").fill(text)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def end_session(page):
    page.context.clear_cookies(name="doorkeep_session")


def sign_in_again(page):
    page.get_by_label("Username").fill("admin")
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Sign in")
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()


def test_a_save_that_gets_no_answer_keeps_the_draft_until_the_next_try(page):
    write(page, "x" * 2001)
    page.route("**/instructions/", lambda request: request.abort(), times=1)
    press(page, "Save instructions")
    expect(page.get_by_text("Doorkeep did not answer")).to_be_visible()
    press(page, "Save instructions")
    expect(page.get_by_role("alert")).to_contain_text("up to 2,000 characters")
    expect(page.get_by_text("Doorkeep did not answer")).to_have_count(0)


def test_a_draft_outlasts_the_session(embedded, page, connection):
    write(page, DRAFT)
    end_session(page)
    press(page, "Save instructions")
    with page.context.expect_page() as other_tab:
        page.get_by_role("link", name="Sign in again").click()
    sign_in_again(other_tab.value)

    old_token = page.locator("body").get_attribute("data-csrf")
    page.evaluate("dispatchEvent(new Event('focus'))")  # A headless browser never sends it.
    expect(page.locator("body")).not_to_have_attribute("data-csrf", old_token)
    press(page, "Save instructions")
    expect(page.get_by_text("The instructions are saved.")).to_be_visible()
    assert embedded.admin.get(connection.path)["agentInstructions"]["text"] == DRAFT


def test_a_form_that_has_expired_can_be_sent_again(page):
    write(page, DRAFT)
    page.context.clear_cookies(name="doorkeep_csrf")
    press(page, "Save instructions")
    expect(page.get_by_text("Send it again")).to_be_visible()
    press(page, "Save instructions")
    expect(page.get_by_text("The instructions are saved.")).to_be_visible()


def test_signing_in_again_leads_back_to_the_page_that_was_open(page):
    address = page.url
    end_session(page)
    sign_in_again(page)
    assert page.url == address

    page.route("**/count/", lambda poll: poll.abort())
    page.reload()
    end_session(page)
    press(page, "Save access")
    sign_in_again(page)
    assert page.url == address


def test_a_double_click_sends_a_form_once(page):
    page.evaluate("sent = 0; addEventListener('submit', (event) => { sent += 1; event.preventDefault() })")
    page.get_by_role("button", name="Save access").dblclick()
    assert page.evaluate("sent") == 1
