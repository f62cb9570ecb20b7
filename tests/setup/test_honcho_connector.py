"""Connecting Honcho. Tests that take `target` also run against a real Honcho when the contract suite does."""

import pytest

from tests.harness.tool_server import ToolServer


@pytest.fixture
def install(experimental):
    yield experimental
    experimental.admin.patch("/settings", {"memoryConnectors": True})


def connect(install, url, key, workspace, *agents, **fields):
    return install.connect(url, *agents, connector="honcho", apiKey=key, config={"workspaceId": workspace}, **fields)


def test_each_mistake_has_its_own_message_and_saves_nothing(install, target, workspace_id, workspace_key):
    good = {"connector": "honcho", "url": target.mcp_url, "apiKey": workspace_key, "agents": []}
    good["config"] = {"workspaceId": workspace_id}
    saved = install.admin.get("/connections")["count"]
    with ToolServer() as not_honcho:
        not_honcho.answers["get_queue_status"] = {
            "content": [{"type": "text", "text": "No such tool"}],
            "isError": True,
        }
        mistakes = {
            "did not accept this API key": {"apiKey": "hch-wrong-0123456789"},
            "Enter the Honcho API key": {"apiKey": " "},
            "Enter the Honcho workspace": {"config": {}},
            "not a valid Honcho workspace": {"config": {"workspaceId": "my team"}},
            "no access to the workspace “other”": {"config": {"workspaceId": "other"}},
            "does not answer as an MCP server": {"url": target.url},
            "did not pass Honcho's check": {"url": not_honcho.url},
            "nothing accepts connections": {"url": ToolServer().url},
            "starts with http": {"url": "localhost:3000"},
        }
        for message, mistake in mistakes.items():
            reply = install.admin.http.post("/connections", json=good | mistake)
            assert reply.status_code == 400
            assert message in reply.json()["detail"]
    assert install.admin.get("/connections")["count"] == saved


def test_an_approved_deletion_runs_in_the_pinned_workspace(install, target, admin, workspace_id, workspace_key):
    agent = install.add_agent(holdSeconds=0)
    honcho = connect(install, f" {target.mcp_url}\n", f"\ufeff Bearer {workspace_key}\r\n", f" {workspace_id} ", agent)

    def sessions():
        return [each["id"] for each in admin.post(f"/workspaces/{workspace_id}/sessions/list").json()["items"]]

    agent.call(honcho.tool("create_session"), session_id="notes", workspace_id="elsewhere")
    call_id = agent.call(honcho.tool("delete_session"), session_id="notes", workspace_id=5).call_id
    assert sessions() == ["notes"]
    assert install.admin.settled(install.admin.approve(call_id)["id"])["status"] == "succeeded"
    assert sessions() == []
    assert not any("workspace_id" in tool["inputSchema"].get("properties", {}) for tool in agent.tools().values())


@pytest.mark.parametrize(
    ("choice", "expected"),
    [
        ("recommended", ["allowed", "allowed", "allowed", "ask", "ask", "off"]),
        ("allow_all", ["allowed"] * 5 + ["off"]),
        ("ask_all", ["ask"] * 5 + ["off"]),
    ],
)
def test_starting_permissions(install, honcho, choice, expected):
    actions = connect(install, honcho.mcp_url, honcho.admin_key, "team", startingPermissions=choice).actions()
    names = ["search", "chat", "create_session", "delete_session", "set_metadata", "list_workspaces"]
    assert [actions[name]["permission"] for name in names] == expected
    assert actions["chat"]["class"] == "write"


def test_changing_the_workspace_cancels_open_requests_and_moves_the_pin(install, honcho):
    agent = install.add_agent(holdSeconds=0)
    connection = connect(install, honcho.mcp_url, honcho.admin_key, "first", agent)
    call_id = agent.call(connection.tool("delete_session"), session_id="notes").call_id
    connection.change(config={"workspaceId": "second"})

    assert "workspace of Honcho" in agent.wait(call_id).text
    assert agent.call(connection.tool("delete_session"), session_id="notes").status == "pending"
    agent.call(connection.tool("list_peers"))
    assert honcho.tool_calls[-1] == ("list_peers", {"workspace_id": "second"})


def test_the_switch_refuses_new_connections_while_existing_ones_run_and_rotate(install, honcho):
    agent = install.add_agent()
    connection = connect(install, honcho.mcp_url, honcho.admin_key, "team", agent)
    install.admin.patch("/settings", {"memoryConnectors": False})

    with pytest.raises(AssertionError, match="turn on Memory connectors"):
        connect(install, honcho.mcp_url, honcho.admin_key, "team")
    assert install.admin.http.patch(connection.path, json={"apiKey": "hch-wrong-0123456789"}).status_code == 400
    assert not agent.call(connection.tool("list_peers")).get("isError")
    connection.change(apiKey=honcho.workspace_key("team"))
    assert not agent.call(connection.tool("list_peers")).get("isError")
