"""The Test page, the import and the notes page."""

import json

import pytest
from playwright.sync_api import expect

from tests.harness.browser import sign_in
from tests.harness.tool_server import ToolServer, tool

pytestmark = pytest.mark.slow

SCHEMA = {
    "type": "object",
    "$defs": {"Order": {"enum": ["newest", "oldest"]}},
    "properties": {
        "limit": {"anyOf": [{"type": "integer", "maximum": 50}, {"type": "null"}], "default": 10},
        "agent": {"type": "string", "description": "Whose <i>report</i>."},
        "order": {"$ref": "#/$defs/Order"},
        "exact": {"type": ["boolean", "null"]},
        "tags": {"type": "array", "items": {"type": "string"}},
        "unused": {"type": "string"},
        "anything": True,
    },
    "required": ["agent"],
}


@pytest.fixture
def page(embedded, new_page):
    page = new_page(embedded)
    page.on("dialog", lambda question: question.accept())
    sign_in(page, embedded, "admin")
    return page


def test_an_action_is_tested_with_a_form_built_from_its_schema(embedded, page, upstream):
    upstream.tools.append(tool("get_report", inputSchema=SCHEMA))
    agent = embedded.add_agent()
    connection = embedded.connect(upstream.url, agent)
    outcome, run = page.get_by_role("region", name="Outcome"), page.get_by_role("button", name="Run test")
    page.goto(f"/connectors/{connection.id}/")
    page.get_by_role("link", name="Test get_report").click()
    expect(page.get_by_text("Whose <i>report</i>.", exact=True)).to_be_visible()

    page.get_by_label("Call it as").select_option(agent.id)
    page.get_by_label("limit").fill("many")
    page.get_by_label("tags").fill('["a", "b"]')
    run.click()
    expect(page.locator("#trial").get_by_role("alert")).to_contain_text(["required", "Enter a number"])
    page.get_by_label("agent", exact=True).fill("007\nsecond line")
    page.get_by_label("limit").fill(" 51 ")
    run.click()
    expect(outcome).to_contain_text("don't fit the tool's schema")
    page.get_by_label("limit").fill("0")
    page.get_by_label("order").select_option("oldest")
    page.get_by_label("exact").select_option("false")
    run.click()
    expect(outcome).to_contain_text("Succeeded")
    expect(outcome).to_contain_text("second line")
    sent = {"agent": "007\nsecond line", "limit": 0, "order": "oldest", "exact": False, "tags": ["a", "b"]}
    assert upstream.calls == [("get_report", sent)]

    page.get_by_role("radio", name="Write").check()
    page.get_by_role("button", name="Save class").click()
    expect(page.get_by_text("now classed as Write")).to_be_visible()
    assert connection.actions()["get_report"]["class"] == "write"

    page.goto(f"/connectors/{connection.id}/")
    page.get_by_role("link", name="Test delete_note").click()
    page.get_by_label("Call it as").select_option(agent.id)
    run.click()
    outcome.get_by_role("link", name="Open the request").click()
    expect(page.get_by_role("button", name="Approve", exact=True)).to_be_visible()
    assert len(upstream.calls) == 1


def test_a_config_is_previewed_and_imported_without_its_keys_coming_back(embedded, page):
    replies = []
    page.on("response", lambda reply: reply.request.method == "POST" and replies.append(reply))
    servers, run = page.get_by_role("list", name="Servers"), page.get_by_role("button", name="Import", exact=True)
    with ToolServer(key="SECRET-key") as server:
        entries = {
            "local": {"command": "server", "args": ["SECRET-argument"], "env": {"KEY": "SECRET-value"}},
            "pasted": {"url": f"{server.url}?key=SECRET-query", "headers": {"Authorization": "Bearer SECRET-key"}},
            "asked": {"url": server.url, "headers": {"Authorization": "Bearer ${input:token}"}},
        }
        config = json.dumps({"inputs": [{"id": "token", "description": "Forge token"}], "servers": entries})
        page.goto("/connectors/")
        page.get_by_role("link", name="Import").click()
        page.get_by_label("Paste a config").fill(config[:-1])
        page.get_by_role("button", name="Preview").click()
        expect(page.get_by_text("Line 1 is not valid JSON")).to_be_visible()
        expect(page.get_by_label("Paste a config")).to_have_value(config[:-1])

        page.get_by_label("Paste a config").fill(config)
        page.get_by_role("button", name="Preview").click()
        expect(servers.get_by_role("heading")).to_have_text(["local", "pasted", "asked"])
        expect(servers.get_by_role("listitem").first).to_contain_text("DOORKEEP_ALLOW_COMMANDS")
        page.get_by_label("Paste a config").fill("")
        file = {"name": "mcp.json", "mimeType": "application/json", "buffer": config.encode("utf-8-sig") + b"// end"}
        page.get_by_label("Or choose its file").set_input_files(file)
        run.click()
        expect(page.get_by_text("has changed since the preview")).to_be_visible()
        assert server.requests == []

        page.get_by_label("Forge token").fill("SECRET-wrong")
        page.get_by_label("Only the agents I choose").check()
        run.click()
        expect(page.get_by_text("1 of 2 connected")).to_be_visible()
        expect(servers.get_by_role("listitem").last).to_contain_text("did not accept")
        page.get_by_label("Forge token").fill("SECRET-key")
        run.click()
        expect(page.get_by_text("1 of 1 connected")).to_be_visible()

    names = [connection["name"] for connection in embedded.admin.items("/connections", limit=5000)]
    assert (names.count("pasted"), names.count("asked")) == (1, 1)
    assert len(replies) == 5
    assert not any("SECRET" in reply.text() for reply in replies)


def test_a_person_reads_searches_and_deletes_their_notes(embedded, page, new_memory):
    memory = new_memory(embedded)
    for text in ("Likes <b>tea</b>", "Lives in Oslo", "Has a cat"):
        memory.remember(text)
    operators = memory.used_by(embedded.api("operator"))
    operators.remember("The operator's tea")
    notes = page.get_by_role("list", name="Notes").locator(".text")
    page.goto(f"/connectors/{memory.connection.id}/")
    page.get_by_role("main").get_by_role("link", name="Memory", exact=True).click()
    expect(notes).to_have_text(["Has a cat", "Lives in Oslo", "Likes <b>tea</b>"])

    page.get_by_label("Search notes").fill("TEAS")
    page.get_by_label("Search notes").press("Enter")
    expect(notes).to_have_text(["Likes <b>tea</b>"])
    page.get_by_role("button", name="Delete", exact=True).click()
    expect(page.get_by_text("No note matches")).to_be_visible()
    page.get_by_role("link", name="Show all").click()
    page.get_by_role("button", name="Delete all of mine").click()
    expect(page.get_by_text("2 notes are deleted")).to_be_visible()
    assert (memory.listed(), operators.listed()) == ([], ["The operator's tea"])


def test_a_request_to_forget_shows_the_note_only_to_those_who_may_read_it(embedded, page, new_memory):
    own, shared = new_memory(embedded), new_memory(embedded, config={"shared": True})
    operator = embedded.api("operator")
    private_id = own.used_by(operator).remember("The operator's secret")
    for memory, note_id, shown in [
        (own, own.remember("Likes tea"), "Likes tea"),
        (shared.used_by(operator), shared.remember("Opens at nine"), "Opens at nine"),
        (own.used_by(operator), private_id, "One private note of operator"),
        (own, private_id, "it would delete nothing"),
    ]:
        page.goto(f"/admin/approvals/call/{memory.call('forget', id=note_id).call_id}/")
        expect(page.get_by_role("article")).to_contain_text(shown)
        assert "secret" not in page.get_by_role("article").inner_text()
