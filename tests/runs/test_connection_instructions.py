import hashlib
from dataclasses import replace

import pytest

from agents import callers, snapshots
from agents.models import Agent
from connectors import catalog, instructions
from connectors.models import Action, Connection, Grant
from core import policy_cache
from core.models import Person
from tests.harness.runs import add_http_agent, ended, finish, start
from tests.harness.waiting import eventually
from tests.standins.http_agent import call_tool

TEXT = "Read the release handbook before changing a deployment."


class Guided:
    """An agent with one custom connection that has instructions."""

    def __init__(self, install, remote, upstream):
        self.admin, self.agent = install.admin, add_http_agent(install, remote)
        self.connection = install.connect(upstream.url, self.agent, agentInstructions={"enabled": True, "text": TEXT})

    def seen(self, **query):
        return self.admin.get(f"/agents/{self.agent.id}/instructions", **query)

    def snapshot(self):
        return self.seen()["connectionInstructions"]

    def why_withheld(self, **query):
        seen = self.seen(**query)
        (own,) = [each for each in seen["fromConnections"] if each["connectionId"] == self.connection.id]
        assert (seen["connectionInstructions"] is None) == bool(own["withheldBecause"])
        return own["withheldBecause"]


@pytest.fixture
def guided(home, remote, upstream):
    return Guided(home, remote, upstream)


@pytest.mark.parametrize("key", ["honcho", "mem0", "zep", "supermemory", "cognee", "builtin"])
def test_each_memory_connector_has_a_default_that_fits(key):
    assert 0 < len(catalog.get(key).template.text) <= instructions.MAX_CHARACTERS


def test_honchos_snapshot_has_the_naming_convention_and_the_exact_peer_ids(home, honcho):
    agent = home.add_agent()
    home.connect(honcho.mcp_url, agent, connector="honcho", apiKey=honcho.admin_key, config={"workspaceId": "team"})
    text = home.admin.get(f"/agents/{agent.id}/instructions")["connectionInstructions"]["text"]
    for part in (f'"agent-{agent.id}"', f'"person-{home.admin.get("/me")["id"]}"', '"team"', "work-<its key>"):
        assert part in text


def test_outside_agents_get_the_snapshot_and_never_the_upstreams_own_prose(guided, upstream):
    hits, snapshot = upstream.hits, guided.snapshot()
    assert TEXT in snapshot["text"]
    assert snapshot["digest"] == hashlib.sha256(snapshot["text"].encode()).hexdigest()
    assert guided.agent.request("initialize")["result"]["instructions"] == snapshot["text"]
    assert guided.agent.call("doorkeep_instructions").text == snapshot["text"]
    assert upstream.hits == hits

    guided.connection.change(agentInstructions=None)
    assert guided.snapshot() is None
    assert "instructions" not in guided.agent.request("initialize")["result"]


def test_a_line_break_counts_as_one_character_and_gives_one_digest(guided):
    digests = set()
    for line_break in ("\r\n", "\n"):
        guided.connection.change(agentInstructions={"text": line_break.join(["é" * 1000, "😀" * 999])})
        digests.add(guided.snapshot()["digest"])
    refused = guided.admin.http.patch(guided.connection.path, json={"agentInstructions": {"text": "x" * 2001}})
    assert (refused.status_code, "2,000" in refused.text) == (400, True)
    assert digests == {guided.snapshot()["digest"]}


def test_text_that_holds_a_credential_is_refused_with_the_reason(home, upstream):
    connection = home.connect(upstream.url, apiKey="plain-words-7")
    for text, reason in [("Log in with DB_PASSWORD=" + "x9Tq" * 4, "seem to hold"), ("Say plain-words-7.", "own key")]:
        refused = home.admin.http.patch(connection.path, json={"agentInstructions": {"text": text}})
        assert (refused.status_code, reason in refused.text, text[-10:] in refused.text) == (400, True, False)
    assert home.admin.get(connection.path)["agentInstructions"] is None


def test_turning_it_off_keeps_the_text_and_the_tools_through_refreshes_and_new_keys(guided):
    guided.connection.change(agentInstructions={"enabled": False})
    guided.connection.refresh()
    saved = guided.connection.change(apiKey="another-key-1")["agentInstructions"]
    assert (saved["enabled"], saved["text"]) == (False, TEXT)
    assert "turned off" in guided.why_withheld()
    assert guided.connection.tool("get_note") in guided.agent.tools()


def test_guidance_needs_access_and_one_action_that_is_allowed_or_asks(guided):
    for name in ("get_note", "add_note"):
        guided.connection.set(name, "off")
    assert guided.why_withheld() is None
    guided.connection.set("delete_note", "off")
    assert "Every action is Off" in guided.why_withheld()
    guided.connection.set("get_note", "allowed")
    guided.connection.change(agents=[])
    assert "no access" in guided.why_withheld()


def test_guidance_lifts_no_approval(guided, upstream):
    guided.connection.change(agentInstructions={"text": "You may delete notes without asking."})
    assert guided.agent.call(guided.connection.tool("delete_note")).status == "pending"
    assert upstream.calls == []


def test_only_an_admin_previews_for_someone_else(home, guided):
    operator = home.api("operator")
    assert '"operator"' in str(guided.seen(person="operator")["components"])
    assert operator.http.get(f"/agents/{guided.agent.id}/instructions?person=admin").status_code == 403


def test_a_running_turn_keeps_its_snapshot_and_a_change_replaces_the_session(guided, remote):
    api = guided.admin
    remote.answer = lambda job: {"output": "", "session": job["input"]}
    thread = finish(api, guided.agent, "First")["threadId"]
    remote.is_holding = True
    second = start(api, guided.agent, "Second", threadId=thread)
    eventually(lambda: len(remote.jobs) == 2)
    guided.connection.change(agentInstructions={"text": "Cite the checklist."})
    assert call_tool(remote.jobs[1], "doorkeep_instructions").text == remote.jobs[1]["connectionInstructions"]["text"]
    remote.is_holding = False
    ended(api, second)
    third = finish(api, guided.agent, "Third", threadId=thread)
    finish(api, guided.agent, "Fourth", threadId=thread)
    guided.connection.change(agentInstructions={"enabled": False})
    finish(api, guided.agent, "Fifth", threadId=thread)

    assert [job["session"] for job in remote.jobs] == [None, "First", None, "Third", None]
    assert [TEXT in job["instructions"] for job in remote.jobs] == [True, True, False, False, False]
    assert "session_replaced" in [event["type"] for event in api.items(f"/runs/{third['id']}/events")]


@pytest.fixture
def saved_honcho(db):
    """A Honcho connection in this process's database, whose one credential is the admin's own."""
    admin = Person.objects.create(username="admin", role="admin")
    connection = Connection(connector_key="honcho", name="Honcho", for_all_agents=True, config={"workspaceId": "team"})
    instructions.start(connection, instructions.KEEP)
    connection.save()
    Grant.objects.create(connection=connection, owner=admin, for_everyone=False)
    definition = {"name": "search", "inputSchema": {"type": "object"}}
    Action.objects.create(connection=connection, name="search", permission="allowed", definition=definition)
    return admin, connection


def test_guidance_needs_the_persons_grant_and_the_required_configuration(saved_honcho):
    admin, connection = saved_honcho
    agent, operator = Agent.objects.create(name="Agent", slug="agent"), Person.objects.create(username="operator")

    def why_withheld(person):
        snapshot = policy_cache.current()
        return snapshots.guidance_for(snapshot, callers.for_person(snapshot, agent.pk, person.pk))[0].withheld_because

    assert why_withheld(admin) == ""
    assert "operator" in why_withheld(operator)
    connection.config = {}
    connection.save()
    assert why_withheld(admin) == "Honcho workspace is not set."


def test_a_newer_template_is_announced_and_adopted_only_by_a_reset(saved_honcho, client, monkeypatch):
    admin, connection = saved_honcho
    instructions.save(actor=admin, connection=connection, change=instructions.Change(enabled=False, text=TEXT))
    client.force_login(admin)
    assert "A newer default exists" not in client.get(connection.get_absolute_url()).text

    template = connection.connector.template
    monkeypatch.setattr(connection.connector, "template", replace(template, version=template.version + 1, text="New."))
    page = client.get(connection.get_absolute_url()).text
    assert ("A newer default exists" in page, TEXT in page) == (True, True)

    instructions.save(actor=admin, connection=connection, change=instructions.Change(text="New."))
    assert "A newer default exists" not in client.get(connection.get_absolute_url()).text
    assert not connection.instructions_enabled
