"""Hold, receipt, doorkeep_wait, doorkeep_cancel, repeats and expiry."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPConnection
from json import dumps, load

import pytest

from tests.harness.scene import Scene
from tests.harness.tool_server import ToolServer, tool
from tests.harness.waiting import eventually

BACKDATE = """
from datetime import timedelta
from django.utils import timezone
from approvals.models import Call
for call_id, (field, seconds) in {ages!r}.items():
    Call.objects.filter(pk=call_id).update(**{{field: timezone.now() - timedelta(seconds=seconds)}})
"""


@contextmanager
def call_then_hang_up(scene, name, **arguments):
    client = HTTPConnection("127.0.0.1", scene.install.port)
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": name, "arguments": arguments}}
    client.request("POST", "/mcp", dumps(message), scene.agent.headers)
    yield client
    client.close()


def test_a_receipt_begins_with_the_truth_and_says_how_to_go_on(scene):
    receipt = scene.agent.call(scene.delete)
    assert receipt["isError"] is False
    assert receipt.status == "pending"
    assert receipt.text.startswith("NOT run yet")
    assert "doorkeep_wait" in receipt.text
    assert f"/admin/approvals/call/{receipt.call_id}/" in receipt.text
    assert scene.agent.wait(receipt.call_id) == receipt


def test_an_approval_during_the_hold_gives_the_result_itself(doorkeep, upstream):
    scene = Scene(doorkeep, upstream, holdSeconds=50)
    with ThreadPoolExecutor() as pool:
        held = pool.submit(scene.agent.call, scene.delete, text="a")
        (request,) = eventually(lambda: scene.admin.calls_of(scene.agent))
        scene.admin.approve(request["id"])
        assert (held.result().status, held.result().text) == ("succeeded", '{"text": "a"}')


def test_a_receipt_says_so_when_the_call_is_running(scene, upstream):
    call_id = scene.ask()
    upstream.is_holding = True
    scene.admin.approve(call_id)
    eventually(lambda: upstream.calls)
    assert scene.agent.wait(call_id).text.startswith("Running")
    assert scene.agent.call("doorkeep_cancel", id=call_id).text.startswith("Too late to cancel")


def test_an_agent_can_withdraw_its_request(scene):
    call_id = scene.ask()
    answer = scene.agent.call("doorkeep_cancel", id=f" {call_id}\n")
    assert (answer.status, answer["isError"]) == ("cancelled", True)
    assert scene.admin.http.post(f"/approvals/{call_id}/approve").status_code == 409


def test_a_request_that_nobody_decides_expires(doorkeep, upstream):
    scene = Scene(doorkeep, upstream, expirySeconds=0.2)
    call_id = scene.ask()
    assert scene.admin.settled(call_id)["status"] == "expired"
    assert scene.agent.wait(call_id)["isError"]
    assert call_id not in [request["id"] for request in scene.admin.items("/approvals", status="pending")]


def test_a_repeat_in_any_key_order_joins_and_a_near_duplicate_does_not(scene):
    call_id = scene.ask(text="a", options={"x": 1, "y": 2})
    assert scene.ask(options={"y": 2, "x": 1}, text="a") == call_id
    assert scene.ask(text="a", options={"x": 1}) != call_id


def test_repeating_a_failed_call_gives_the_stored_failure_and_no_new_card(scene, upstream):
    upstream.answers["delete_note"] = {"content": [{"type": "text", "text": "Locked."}], "isError": True}
    call_id = scene.ask()
    scene.admin.settled(scene.admin.approve(call_id)["id"])
    repeat = scene.agent.call(scene.delete)
    assert (repeat.call_id, repeat.status, repeat.text) == (call_id, "failed", "Locked.")
    assert len(upstream.calls) == 1


@pytest.mark.parametrize("name", ["get_note", "delete_note"])
def test_a_repeat_joins_even_after_the_action_became_allowed(scene, upstream, name):
    scene.connection.set(name, "ask")
    call_id = scene.agent.call(scene.connection.tool(name)).call_id
    scene.connection.set(name, "allowed")
    assert scene.agent.call(scene.connection.tool(name)).call_id == call_id
    assert upstream.calls == []


def test_joining_ends_a_minute_after_collection_or_an_hour_after_an_uncollected_outcome(embedded_scene):
    scene = embedded_scene
    ages = [("collected_at", 30), ("collected_at", 61), ("finished_at", 3500), ("finished_at", 3601)]
    ids = [scene.admin.deny(scene.ask(text=str(age)))["id"] for age in ages]
    scene.install.python(BACKDATE.format(ages=dict(zip(ids, ages, strict=True))))
    assert [scene.ask(text=str(age)) in ids for age in ages] == [True, False, True, False]


def test_a_request_survives_a_dropped_connection(doorkeep, upstream):
    scene = Scene(doorkeep, upstream, holdSeconds=50)
    with call_then_hang_up(scene, scene.delete, text="a"):
        (request,) = eventually(lambda: scene.admin.calls_of(scene.agent))
    scene.admin.approve(request["id"])
    assert scene.ask(text="a") == request["id"]
    assert len(upstream.calls) == 1


def test_a_repeat_joins_a_running_write_whose_caller_disconnected(embedded_scene, upstream):
    scene, upstream.is_holding = embedded_scene, True
    with call_then_hang_up(scene, scene.add, text="a"):
        eventually(lambda: upstream.calls)
    can_be_joined = f"from approvals.models import Call; print(Call.objects.get(agent={scene.agent.id!r}).join_key)"
    eventually(lambda: scene.install.python(can_be_joined) != "None")
    with call_then_hang_up(scene, scene.add, text="a") as repeat:
        scene.ask()  # Calls are admitted in turn, so the repeat has been by now.
        upstream.is_holding = False
        assert load(repeat.getresponse())["result"]["content"][0]["text"] == '{"text": "a"}'
    assert len(upstream.calls) == 1


def test_an_older_clients_cancellation_counts_as_a_disconnect(scene, upstream):
    agent, upstream.is_holding = scene.agent, True
    agent.http.headers["Mcp-Session-Id"] = agent.post("initialize").headers["Mcp-Session-Id"]
    cancel = {"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 1}}
    with ThreadPoolExecutor() as pool:
        given_up = pool.submit(agent.call, scene.add)
        eventually(lambda: upstream.calls)
        agent.http.post(agent.mcp_url, json=cancel)
        assert given_up.result().status == "running"


@pytest.mark.slow
def test_a_disconnect_cancels_an_allowed_call_that_is_still_queued(own_install, upstream):
    scene = Scene(own_install("production"), upstream)
    scene.install.worker.kill()
    with call_then_hang_up(scene, scene.add):
        eventually(lambda: scene.statuses() == ["queued"])
    eventually(lambda: scene.statuses() == ["cancelled"])


def test_a_tool_that_can_ask_lists_no_output_schema(embedded):
    output = {"type": "object"}
    with ToolServer([tool("get_note", outputSchema=output), tool("delete_note", outputSchema=output)]) as upstream:
        agent = embedded.add_agent()
        connection = embedded.connect(upstream.url, agent)
    listed = agent.tools()
    assert listed[connection.tool("get_note")]["outputSchema"] == output
    assert "outputSchema" not in listed[connection.tool("delete_note")]
