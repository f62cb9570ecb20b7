"""Nothing that is Off, denied, expired or unapproved reaches an upstream. What is sent is what the approver saw."""

from datetime import UTC, datetime, timedelta

import pytest

from tests.harness.scene import Scene
from tests.harness.tool_server import ToolServer
from tests.harness.waiting import eventually


def test_an_off_tool_is_not_listed_and_calling_it_leaves_a_denied_record(scene, upstream):
    scene.connection.set("get_note", "off")
    assert scene.get not in scene.agent.tools()
    assert scene.agent.refusal_of(scene.get)["code"] == -32602
    assert scene.statuses() == ["denied"]
    assert upstream.calls == []


def test_another_agents_connection_is_out_of_reach(scene, upstream):
    outsider = scene.install.add_agent()
    assert scene.get not in outsider.tools()
    assert outsider.refusal_of(scene.get)["code"] == -32602
    assert upstream.calls == []


def test_a_denied_call_is_never_sent_and_the_agent_gets_the_reason(scene, upstream):
    call_id = scene.ask()
    scene.admin.deny(call_id, reason="Keep the notes until Friday.")
    answer = scene.agent.wait(call_id)
    assert answer["isError"]
    assert answer.status == "denied"
    assert "Keep the notes until Friday." in answer.text
    assert scene.admin.http.post(f"/approvals/{call_id}/approve").status_code == 409
    assert upstream.calls == []


def test_an_action_turned_off_while_it_waits_is_not_sent_on_approval(scene, upstream):
    call_id = scene.ask()
    scene.connection.set("delete_note", "off")
    scene.admin.approve(call_id)
    assert scene.admin.settled(call_id)["status"] == "denied"
    assert upstream.calls == []


def test_a_request_whose_agent_lost_access_is_not_sent_on_approval(scene, upstream):
    call_id = scene.ask()
    scene.connection.change(agents=[])
    scene.admin.approve(call_id)
    assert scene.admin.settled(call_id)["status"] == "denied"
    assert upstream.calls == []


def test_the_upstream_gets_exactly_what_the_approver_saw(scene, upstream):
    arguments = {"text": "naïve \u202e\x00 日本語", "nested": {"b": [1, 2.5, None], "a": 2**70}}
    call_id = scene.ask(**arguments)
    assert scene.admin.get(f"/approvals/{call_id}")["arguments"] == arguments
    scene.admin.approve(call_id)
    scene.admin.settled(call_id)
    assert upstream.calls == [("delete_note", arguments)]


def test_a_request_does_not_follow_the_connection_to_another_server(scene, upstream):
    call_id = scene.ask()
    with ToolServer() as elsewhere:
        scene.connection.change(url=elsewhere.url)
        assert scene.admin.http.post(f"/approvals/{call_id}/approve").status_code == 409
        assert scene.agent.wait(call_id).status == "cancelled"
        assert upstream.calls == elsewhere.calls == []


@pytest.mark.slow
def test_without_any_worker_nothing_runs_late(own_install, upstream):
    doorkeep = own_install("production", DOORKEEP_START_WITHIN_SECONDS=1)
    scene = Scene(doorkeep, upstream, expirySeconds=1)
    doorkeep.worker.kill()

    call_id = scene.ask()
    expiry = datetime.fromisoformat(scene.admin.get(f"/calls/{call_id}")["expiresAt"])
    eventually(lambda: datetime.now(UTC) > expiry + timedelta(milliseconds=1))
    assert scene.admin.get(f"/calls/{call_id}")["status"] == "pending", "no sweep has noticed"
    assert scene.admin.http.post(f"/approvals/{call_id}/approve").status_code == 409
    write = scene.agent.call(scene.add, text="late")
    assert write["isError"]
    assert "did not run" in write.text

    doorkeep.start_worker()
    assert scene.admin.settled(call_id)["status"] == "expired"
    scene.agent.call(scene.add, text="in time")
    assert upstream.calls == [("add_note", {"text": "in time"})]
