"""The parts of the Honcho stand-in that no real server can vouch for: its faults, logs and options."""

import math
from contextlib import closing

import httpx
import pytest

from tests.contract.honcho_clients import PATIENCE, McpClient, listed, record
from tests.harness.waiting import eventually
from tests.standins.honcho import Honcho


@pytest.fixture
def honcho():
    with Honcho(auth=False, sse=True) as honcho:
        yield honcho


@pytest.fixture
def workspace(honcho):
    with httpx.Client(base_url=f"{honcho.url}/v3/workspaces/acme", timeout=PATIENCE) as client:
        yield client


def stored(workspace):
    return listed(workspace, "/sessions/thread/messages/list")


@pytest.mark.parametrize(("kind", "kept"), [("down", []), ("drop_reply", ["Hello."])])
def test_a_hang_up_comes_before_or_after_storing(honcho, workspace, kind, kept):
    honcho.fail(kind)
    with pytest.raises(httpx.TransportError):
        record(workspace, "Hello.")
    assert stored(workspace) == kept


def test_faults_take_turns_on_their_own_path(honcho, workspace):
    honcho.fail("rate_limit", seconds=7, path="/messages")
    honcho.fail("error", times=2, path="/messages")
    assert stored(workspace) == []
    responses = [record(workspace, letter) for letter in "abcd"]
    assert [response.status_code for response in responses] == [429, 500, 500, 201]
    assert responses[0].headers["Retry-After"] == "7"
    assert stored(workspace) == ["d"]


def test_a_slow_request_is_stored_after_its_client_has_left(honcho, workspace):
    honcho.fail("slow", seconds=math.inf, path="/messages")
    with pytest.raises(httpx.ReadTimeout):
        workspace.post(
            "/sessions/thread/messages",
            json={"messages": [{"peer_id": "operator", "content": "Hello."}]},
            timeout=httpx.Timeout(PATIENCE, read=0.05),
        )
    assert stored(workspace) == []
    honcho.recover()
    assert eventually(lambda: stored(workspace)) == ["Hello."]


def test_a_stopped_honcho_refuses_connections_and_keeps_its_data(honcho, workspace):
    record(workspace, "Hello.")
    with honcho.stopped(), pytest.raises(httpx.ConnectError):
        httpx.get(f"{honcho.url}/health")
    assert stored(workspace) == ["Hello."]


def test_requests_and_tool_calls_are_logged_apart(honcho, workspace):
    workspace.post("/peers", json={"id": "operator"})
    with closing(McpClient(honcho.mcp_url, "any", {})) as mcp:
        assert mcp.json("list_peers", workspace_id="acme")["peers"] == [{"id": "operator"}]
    assert honcho.requests == [("POST", "/v3/workspaces/acme/peers", {"id": "operator"})]
    assert honcho.tool_calls == [("list_peers", {"workspace_id": "acme"})]
