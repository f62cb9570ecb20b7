import json
import os
import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from connectors import catalog
from tests.harness.browser import sign_in
from tests.harness.programs import free_port, listening
from tests.harness.runs import add_http_agent, finish
from tests.harness.waiting import eventually
from tests.runs.conftest import EXAMPLES
from tests.standins.http_agent import call_tool
from tests.standins.openai_server import OpenAiServer, say, use

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def page(home, new_page):
    opened = new_page(home)
    sign_in(opened, home, "admin")
    return opened


def send(page, text):
    page.get_by_label("Message").fill(text)
    page.get_by_role("button", name="Send").click()


@contextmanager
def model_adapter(page, model):
    page.get_by_label("URL").fill(model.url)
    page.get_by_role("textbox", name="Model").fill("small")
    page.get_by_label("API key").fill(model.key)
    yield


@contextmanager
def pydantic_ai_behind_http(page, model):
    port = free_port()
    variables = {"OPENAI_BASE_URL": model.url, "OPENAI_API_KEY": model.key}
    variables |= {"AGENT_MODEL": "openai-chat:small", "AGENT_SECRET": "shared-secret-1"}
    command = [sys.executable, "-B", "-m", "uvicorn", "http_agent:app", "--port", str(port)]
    with listening(command, port, cwd=EXAMPLES, env=os.environ | variables):
        page.get_by_role("radio", name="HTTP").check()
        page.get_by_label("URL").fill(f"http://127.0.0.1:{port}/")
        page.get_by_label("Secret headers").fill("X-Agent-Secret: shared-secret-1")
        yield


@pytest.mark.parametrize("set_up", [model_adapter, pytest.param(pydantic_ai_behind_http, marks=pytest.mark.slow)])
def test_an_agent_asks_its_run_ends_a_person_approves_and_it_reports_the_result(home, page, upstream, set_up):
    agent = home.add_agent("Librarian", holdSeconds=0)
    notes = home.connect(upstream.url, agent)
    upstream.answers["delete_note"] = {"content": [{"type": "text", "text": "Note 7 is gone"}]}

    def report(request):
        outcome = json.loads(request["messages"][-1]["content"].splitlines()[-1])
        return say(f"The tool said: {outcome['result']['content'][0]['text']}")

    script = [say("I am here."), use(notes.tool("delete_note"), text="note 7"), say("I have asked."), report]
    page.goto(f"/agents/{agent.id}/chat/")
    page.get_by_role("link", name="Set up an adapter").click()
    with OpenAiServer(*script, key="key-0f-the-model") as model, set_up(page, model):
        page.get_by_role("button", name="Save and test").click()
        expect(page.locator("#test")).to_contain_text("I am here.")
        page.get_by_role("link", name="Start a chat").click()
        send(page, "Delete note 7")
        expect(page.get_by_text("I have asked.")).to_be_visible()
        expect(page.get_by_role("link", name="Run details")).to_be_visible()
        assert upstream.calls == []

        page.get_by_role("button", name="Approve", exact=True).click()
        expect(page.get_by_text("The tool said: Note 7 is gone")).to_be_visible()
        expect(page.get_by_role("link", name="Run details")).to_have_count(2)
    assert upstream.calls == [("delete_note", {"text": "note 7"})]

    page.get_by_role("link", name="Run details").first.click()
    expect(page.locator(".timeline")).to_contain_text("Approved delete_note by admin")
    expect(page.locator(".legend")).to_contain_text("Agent Directory")


@pytest.mark.slow
def test_a_chat_shows_calls_as_they_happen_and_keeps_what_is_being_typed(home, page, remote, upstream):
    agent = add_http_agent(home, remote)
    notes = home.connect(upstream.url, agent)
    remote.answer, remote.is_holding = lambda job: {"output": MARKUP}, True
    page.goto(f"/agents/{agent.id}/chat/")
    send(page, MARKUP)
    (job,) = eventually(lambda: remote.jobs)

    call_tool(job, notes.tool("delete_note"))
    reason = page.get_by_placeholder("Reason")
    reason.fill("Not this")
    call_tool(job, notes.tool("get_note"))
    expect(page.locator(".calls .call")).to_contain_text("get_note")
    page.keyboard.type(" one")
    expect(reason).to_have_value("Not this one")

    page.get_by_role("button", name="Cancel run").click()
    expect(page.get_by_text("admin cancelled it.")).to_be_visible()
    expect(page.locator(".card")).to_contain_text("Cancelled")
    remote.is_holding = False
    page.get_by_role("button", name="Try again").click()
    expect(page.locator(".reply").last).to_contain_text(MARKUP)
    expect(page.locator("main img")).to_have_count(0)

    page.get_by_label("Message").fill("Thanks")
    page.keyboard.press("Enter")
    expect(page.locator(".exchange")).to_have_count(3)
    expect(page.get_by_label("Message")).to_have_value("")
    home.admin.patch(f"/agents/{agent.id}", {"stopped": True})
    send(page, "Still there?")
    expect(page.get_by_role("alert")).to_contain_text("has been stopped")
    expect(page.get_by_label("Message")).to_have_value("Still there?")


@pytest.mark.slow
def test_an_admin_reads_anothers_thread_and_an_approver_cannot(home, page, new_page, remote):
    run = finish(home.api("operator"), add_http_agent(home, remote), "Between us")
    paths = [f"/chat/{run['threadId']}/", f"/chat/{run['threadId']}/updates/", f"/runs/{run['id']}/"]
    page.goto(paths[0])
    expect(page.get_by_text("Heard: Between us")).to_be_visible()
    expect(page.get_by_label("Message")).to_have_count(0)

    other = new_page(home)
    sign_in(other, home, "approver")
    assert [other.goto(path).status for path in paths] == [404] * 3
    for path in ("/chat/", f"/agents/{run['agentId']}/runs/", f"/agents/{run['agentId']}/chat/"):
        assert "Between us" not in other.goto(path).text()


@pytest.mark.slow
def test_editing_connection_instructions(home, page, honcho):
    agent = home.add_agent()
    connection = home.connect(
        honcho.mcp_url, agent, connector="honcho", apiKey=honcho.admin_key, config={"workspaceId": "team"}
    )
    section, editor = page.locator("#instructions"), page.get_by_role("textbox", name="Instructions")
    save, switch = page.get_by_role("button", name="Save instructions"), page.get_by_label("Tell agents to use Honcho")
    page.goto(f"/connectors/{connection.id}/")
    headings = page.locator("main h2").all_inner_texts()
    assert headings.index("Agent access") < headings.index("Agent instructions") < headings.index("Actions")
    switch.uncheck()
    expect(section).to_contain_text("Agents can still use the tools")

    page.get_by_text("Edit instructions").click()
    connection.change(agentInstructions={"text": "Saved by someone else."})
    editor.fill("x" * 1999 + "\n😀")
    expect(section).to_contain_text("2,001 / 2,000")
    save.click()
    expect(page.get_by_role("alert")).to_contain_text("up to 2,000 characters")
    expect(editor).to_have_value("x" * 1999 + "\n😀")
    editor.fill("My draft.")
    save.click()
    expect(page.get_by_role("alert")).to_contain_text("Someone else changed")
    expect(section).to_contain_text("Saved by someone else.")
    save.click()
    expect(page.get_by_text("The instructions are saved.")).to_be_visible()

    page.goto(f"/agents/{agent.id}/instructions/")
    guidance = page.locator(".guidance", has_text="My draft.")
    expect(guidance).to_contain_text("These instructions are turned off")
    guidance.get_by_role("link").click()
    page.get_by_text("Edit instructions").click()
    page.get_by_role("button", name="Reset to default").click()
    save.click()
    expect(section.locator("blockquote")).to_have_text(catalog.get("honcho").template.text)
    expect(switch).not_to_be_checked()


@pytest.mark.slow
def test_an_agents_own_instructions_and_the_preview_for_a_chosen_person(home, page):
    agent, bundle = home.add_agent(), page.get_by_label("The bundle's text")
    home.api("operator")
    page.goto(f"/agents/{agent.id}/instructions/")
    home.admin.patch(f"/agents/{agent.id}", {"instructions": "Saved by someone else."})
    page.get_by_label("This agent's own instructions").fill("Be brief.")
    page.get_by_role("button", name="Save instructions").click()
    expect(page.locator("#own")).to_contain_text("Saved by someone else.")
    page.get_by_role("button", name="Save instructions").click()
    expect(bundle).to_contain_text("Be brief.")

    page.wait_for_load_state()
    page.get_by_label("Responsible person").select_option(label="operator")
    expect(bundle).to_contain_text('You work for: "operator"')


@pytest.mark.slow
def test_the_adapter_form_keeps_replaces_and_removes_secrets(home, page):
    agent, variables = home.add_agent(), page.get_by_label("Secret variables")

    def save_and_list_variables():
        with page.expect_navigation():
            page.get_by_role("button", name="Save", exact=True).click()
        return home.admin.get(f"/agents/{agent.id}")["adapter"]["variableNames"]

    page.goto(f"/agents/{agent.id}/adapter/")
    page.get_by_role("radio", name="Process").check()
    page.get_by_label("Command").fill("echo 'unclosed")
    variables.fill("FIRST=secret-value-1")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_role("alert")).to_contain_text("closing quotation")
    page.get_by_label("Command").fill("echo 'two words'")
    assert save_and_list_variables() == ["FIRST"]
    assert "secret-value-1" not in page.content()
    assert save_and_list_variables() == ["FIRST"]
    variables.fill("SECOND=secret-value-2")
    assert save_and_list_variables() == ["SECOND"]
    page.get_by_label("Remove the saved secrets").check()
    assert save_and_list_variables() == []
    assert finish(home.admin, agent)["output"] == "two words"

    page.get_by_label("Command").fill("""sh -c 'echo ${#2}' sh --token secret-value-3""")
    for _ in ("as typed", "as shown"):
        save_and_list_variables()
        assert "secret-value-3" not in page.content()
    assert finish(home.admin, agent)["output"] == str(len("secret-value-3"))
