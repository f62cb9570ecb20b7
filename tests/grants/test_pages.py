import re
import shlex

import pytest
from playwright.sync_api import expect

from tests.grants.test_stdio import COMMAND, TOKEN
from tests.harness.browser import sign_in
from tests.harness.tool_server import ToolServer

pytestmark = pytest.mark.slow


def allow_as(page, account):
    page.get_by_label("Account", exact=True).fill(account)
    page.get_by_role("button", name="Allow", exact=True).click()
    expect(page.get_by_text("You are signed in to")).to_be_visible()


def test_an_admin_signs_in_to_an_oauth_server_and_reconnects_when_that_expires(install, new_page, provider):
    agent, page = install.add_agent("Scribe"), new_page(install)
    sign_in(page, install, "admin")
    page.goto("/connectors/add/custom/")
    page.get_by_label("Name", exact=True).fill("Team notes")
    page.get_by_label("Remote, with OAuth").check()
    page.get_by_label("URL").fill(provider.url)
    page.get_by_label("Only the agents I choose").check()
    page.get_by_label("Scribe").check()
    page.get_by_label("Allow everything").check()
    page.get_by_role("button", name="Connect").click()
    allow_as(page, "team")
    assert agent.call("team_notes_add_note", text="first").text == "saved"

    provider.access_tokens.clear()
    provider.refresh_tokens.clear()
    assert agent.call("team_notes_who_am_i")["isError"]
    page.goto("/connectors/")
    page.get_by_role("link", name=re.compile("Reconnect.*Team notes")).click()
    page.get_by_role("button", name="Reconnect").click()
    allow_as(page, "team again")

    expect(page.get_by_role("radiogroup", name="add_note").get_by_label("Allowed")).to_be_checked()
    assert agent.call("team_notes_who_am_i").text == "team again"


def test_an_operator_adds_and_revokes_their_own_key(install, new_page, upstream):
    upstream.key = "right-key"
    agent, page = install.add_agent(api=install.api("operator")), new_page(install)
    connection = install.connect(upstream.url, agent, name="Diary", apiKey=upstream.key, credentialFor="personal")
    sign_in(page, install, "operator")
    page.goto("/connectors/")
    page.get_by_role("link", name=re.compile("Add credential.*Diary")).click()
    page.get_by_label("API key").fill("wrong-key")
    page.get_by_role("button", name="Connect").click()
    expect(page.get_by_role("alert")).to_contain_text("did not accept")
    page.get_by_label("API key").fill(upstream.key)
    page.get_by_role("button", name="Connect").click()
    expect(page.get_by_text("The credential works")).to_be_visible()
    assert connection.tool("get_note") in agent.tools()

    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Revoke").click()
    expect(page.get_by_text("Not connected")).to_be_visible()
    assert connection.tool("get_note") not in agent.tools()


def test_an_admin_adds_a_stdio_server_after_a_typo_and_shares_it_with_one_person(install, new_page):
    page = new_page(install)
    sign_in(page, install, "admin")
    page.goto("/connectors/add/custom/")
    page.get_by_label("Local, over stdio").check()
    page.get_by_label("Command").fill("no-such-program")
    page.get_by_label("Environment").fill(f"export SERVICE_TOKEN='{TOKEN}'\r\n")
    page.get_by_label("Only the agents I choose").check()
    page.get_by_role("button", name="Connect").click()
    expect(page.get_by_role("alert")).to_contain_text("could not be started")
    page.get_by_label("Command").fill(shlex.join(COMMAND))
    page.get_by_role("button", name="Connect").click()

    page.get_by_role("link", name="Credentials").click()
    expect(page.get_by_text("SERVICE_TOKEN")).to_be_visible()
    page.get_by_label("One, shared with some people").check()
    page.get_by_label("admin", exact=True).check()
    page.get_by_role("button", name="Save sharing").click()
    expect(page.get_by_role("heading", name="Shared with admin")).to_be_visible()


def test_an_admin_pins_and_unpins_an_argument(install, new_page, upstream):
    connection, page = install.connect(upstream.url), new_page(install)
    sign_in(page, install, "admin")
    page.goto(f"/connectors/{connection.id}/")
    pins = page.locator("#pins")
    pins.get_by_label("Argument").select_option("text")
    pins.get_by_label("Value").fill("12")
    pins.get_by_role("button", name="Pin argument").click()
    expect(page.get_by_text("The argument is pinned")).to_be_visible()
    assert install.admin.get(connection.path)["pinnedArguments"] == {"text": "12"}

    pins.get_by_role("button", name="Unpin").click()
    expect(page.get_by_text("Agents choose that argument again")).to_be_visible()
    assert install.admin.get(connection.path)["pinnedArguments"] == {}


def test_the_settings_ask_for_a_key_only_when_the_server_moves(install, new_page, upstream):
    upstream.key = "old-key"
    connection, page = install.connect(upstream.url, apiKey=upstream.key), new_page(install)
    sign_in(page, install, "admin")
    page.goto(f"/connectors/{connection.id}/settings/")
    expect(page.get_by_label("API key")).to_have_count(0)
    with ToolServer(key="new-key") as moved:
        page.get_by_label("URL").fill(moved.url)
        page.get_by_role("button", name="Save settings").click()
        expect(page.get_by_role("alert")).to_contain_text("enter the key again")
        assert moved.requests == []
        page.get_by_label("API key").fill("new-key")
        page.get_by_role("button", name="Save settings").click()
        expect(page.get_by_text("The settings are saved")).to_be_visible()
    assert install.admin.get(connection.path)["url"] == moved.url
