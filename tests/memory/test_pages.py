import pytest
from playwright.sync_api import expect

from tests.harness.browser import sign_in

pytestmark = pytest.mark.slow

EUROS, TEA = "Always quote <b>prices</b> in euros.", "I drink green tea."


@pytest.fixture
def page(memory, new_page):
    page = new_page(memory.install)
    page.on("dialog", lambda dialog: dialog.accept())
    sign_in(page, memory.install, "admin")
    return page


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_an_admin_tests_a_draft_creates_the_workspace_saves_and_retries(memory, page):
    memory.configure(provider="disabled", url="")
    page.goto("/settings/memory/")
    page.get_by_label("Honcho", exact=True).check()
    page.get_by_label("Honcho URL").fill(memory.honcho.url)
    page.get_by_label("API key").fill("wrong")
    press(page, "Test connection")
    expect(page.get_by_role("alert")).to_contain_text("did not accept the API key")
    page.get_by_label("API key").fill(memory.honcho.admin_key)
    press(page, "Test connection")
    expect(page.get_by_role("alert")).to_contain_text("has no workspace")
    assert memory.honcho.store.workspaces == {}
    press(page, "Create this workspace")
    expect(page.get_by_role("alert")).to_contain_text("Connected")
    assert memory.admin.get("/settings")["memory"]["provider"] == "disabled"
    press(page, "Save settings")
    expect(page.get_by_role("heading", name="Recordings")).to_be_visible()
    assert memory.honcho.admin_key not in page.content()

    memory.honcho.fail("refuse", path="/messages")
    run = memory.chat(TEA)
    memory.event(run, "memory_recording_failed")
    press(page, "Retry")
    memory.event(run, "memory_recorded")
    assert memory.recorded == [TEA]


def test_sharing_the_workspace_is_confirmed_on_either_page(memory, page):
    memory.admin.patch("/settings", {"memoryConnectors": True})
    page.goto("/connectors/add/honcho/")
    expect(page.get_by_label("Share this workspace")).to_have_count(0)
    page.get_by_label("URL").fill(memory.honcho.mcp_url)
    page.get_by_label("Honcho API key").fill(memory.honcho.admin_key)
    page.get_by_label("Honcho workspace").fill(memory.workspace_id)
    page.get_by_label("Only the agents I choose").check()
    press(page, "Connect")
    page.get_by_label("Share this workspace").check()
    press(page, "Connect")
    expect(page.get_by_text("is connected.")).to_be_visible()

    memory.configure(provider="disabled")
    page.goto("/settings/memory/")
    page.get_by_label("Honcho", exact=True).check()
    press(page, "Save settings")
    page.get_by_label("Share this workspace").check()
    press(page, "Save settings")
    expect(page.get_by_text("because the workspace is the same")).to_be_visible()


def test_a_person_searches_previews_and_forgets(memory, page):
    for text in (EUROS, TEA):
        memory.say(text)
    memory.honcho.derive()
    page.goto("/memory/")
    facts = page.locator("#facts li")
    expect(facts).to_contain_text([TEA, EUROS])
    page.get_by_label("Prompt to preview").fill("prices")
    press(page, "Preview")
    expect(page.locator("#preview")).to_contain_text("in euros")

    page.get_by_label("Search your memory").fill("green tea")
    press(page, "Search")
    expect(facts).to_have_count(1)
    press(page, "Forget")
    expect(page.locator("#reports")).to_contain_text("The message that it came from stays")
    expect(facts).to_contain_text([EUROS])
    expect(facts).to_have_count(1)

    page.get_by_role("button", name="Forget thread").last.click()
    expect(page.locator("#reports")).to_contain_text("not yet erased 1 message")
    expect(page.get_by_text("Nothing learned yet")).to_be_visible()
    memory.honcho.derive()
    expect(page.locator("#reports")).to_contain_text("Nothing of it remains")


def test_deleting_a_note_also_erases_the_remark_that_it_came_from(memory, page):
    memory.configure(provider="builtin")
    connection = memory.install.connect(None, memory.agent, connector="builtin")
    memory.say(TEA)
    memory.agent.call(connection.tool("remember"), text=TEA)
    page.goto("/memory/")
    expect(page.get_by_role("heading", name="Recent remarks")).to_be_visible()
    page.get_by_role("link", name="Notes", exact=True).click()
    expect(page.locator("nav [aria-current]")).to_have_text(["Memory", "Notes"])
    page.get_by_role("listitem").filter(has_text=TEA).get_by_role("button", name="Delete").click()
    expect(page.get_by_text("The note is deleted")).to_be_visible()
    assert TEA not in memory.recalled(TEA)


def test_the_page_opens_while_honcho_is_down(memory, page):
    with memory.honcho.stopped():
        page.goto("/memory/")
        expect(page.get_by_role("alert")).to_contain_text("could not be reached")


def test_an_agents_tab_makes_the_hooks_token_and_opts_it_out(memory, page):
    path = f"/agents/{memory.agent.id}"
    page.goto(f"{path}/memory/")
    press(page, "Create a token for the hook")
    expect(page.locator("#hook")).to_contain_text('"DOORKEEP_HOOK_TOKEN": "dka_')
    assert memory.admin.items(f"{path}/tokens")[0]["relaysPersonInput"]
    page.get_by_label("Use long-term memory").uncheck()
    expect(page.get_by_text("Long-term memory is off for")).to_be_visible()
    assert memory.admin.get(f"{path}/memory") == {"enabled": False}
