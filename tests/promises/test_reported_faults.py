"""Faults that users reported in similar products, and that no feature's own tests rule out."""

import tomllib
from concurrent.futures import ThreadPoolExecutor

import pytest

from doorkeep.pages import clients
from tests.harness.api import Api
from tests.harness.scene import Scene
from tests.harness.visitor import Visitor
from tests.harness.waiting import eventually


@pytest.mark.slow
def test_approvals_that_race_in_two_processes_give_one_upstream_call(production, second_web_url, upstream):
    scene = Scene(production, upstream)
    call_id, both = scene.ask(), [scene.admin, Api(second_web_url, scene.admin.token)]
    with ThreadPoolExecutor(20) as pool:
        replies = pool.map(lambda api: api.http.post(f"/approvals/{call_id}/approve"), both * 10)
    assert sorted(reply.status_code for reply in replies) == [200] + [409] * 19
    scene.admin.settled(call_id)
    assert len(upstream.calls) == 1


def test_an_edit_cannot_point_at_another_tool(embedded_scene, upstream):
    admin, call_id = embedded_scene.admin, embedded_scene.ask(text="asked")
    edit = {"arguments": {"text": "edited"}}
    assert admin.http.post(f"/approvals/{call_id}/approve", json=edit | {"action": "add_note"}).status_code == 422
    admin.settled(admin.approve(call_id, **edit)["id"])
    assert upstream.calls == [("delete_note", {"text": "edited"})]


def test_the_codex_snippet_turns_off_its_own_approval_which_cancels_headless_calls():
    (codex,) = (client for client in clients.configured_for("http://127.0.0.1/mcp") if client.key == "codex")
    assert tomllib.loads(codex.config)["mcp_servers"]["doorkeep"]["default_tools_approval_mode"] == "approve"


def test_one_timeout_hides_no_tool(embedded_scene, upstream):
    scene, before = embedded_scene, embedded_scene.agent.tools()
    scene.connection.change(timeoutSeconds=0.2)
    upstream.is_holding = True
    assert "no answer within" in scene.agent.call(scene.get).text
    assert scene.agent.tools() == before


@pytest.mark.slow
def test_unanswered_requests_hold_no_worker(doorkeep, upstream):
    scene = Scene(doorkeep, upstream, holdSeconds=50)
    with ThreadPoolExecutor(80) as pool:
        held = [pool.submit(scene.ask, text=str(number)) for number in range(80)]
        eventually(lambda: scene.admin.get("/calls", agentId=scene.agent.id)["count"] == 80)
        scene.agent.call(scene.add, text="meanwhile")
        assert upstream.calls == [("add_note", {"text": "meanwhile"})]
        assert not any(request.done() for request in held)
        scene.admin.patch(f"/agents/{scene.agent.id}", {"stopped": True})


@pytest.mark.slow
def test_a_message_that_honcho_has_not_learned_yet_is_said_to_be_so(memory):
    person = Visitor.signed_in(memory.install, "admin")
    memory.say("Prices are in euros.")
    assert "has not learned from yet" in person.read("/memory/facts/")
    memory.honcho.derive()
    assert "has not learned from yet" not in person.read("/memory/facts/")
