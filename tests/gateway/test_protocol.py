"""/mcp on the wire, in each revision."""

import pytest

from tests.harness.agent import CURRENT, ENVELOPE, messages_in


@pytest.fixture(scope="module")
def agent(embedded):
    return embedded.add_agent()


def post_current(agent, method, params=None, **headers):
    headers = {"MCP-Protocol-Version": CURRENT, "Mcp-Method": method} | headers
    return agent.post(method, {"_meta": ENVELOPE, **(params or {})}, headers=headers)


@pytest.mark.parametrize(
    ("offered", "agreed"),
    [("2025-03-26", "2025-03-26"), ("2025-06-18", "2025-06-18"), ("2025-11-25", "2025-11-25"), ("1999", "2025-11-25")],
)
def test_the_handshake_agrees_on_a_revision(agent, offered, agreed):
    assert agent.request("initialize", {"protocolVersion": offered})["result"]["protocolVersion"] == agreed


def test_the_current_revision_needs_no_handshake_and_its_lists_are_private(agent):
    assert CURRENT in post_current(agent, "server/discover").json()["result"]["supportedVersions"]
    listed = post_current(agent, "tools/list").json()["result"]
    assert (listed["resultType"], listed["cacheScope"]) == ("complete", "private")
    assert [tool["name"] for tool in listed["tools"]] == ["doorkeep_wait", "doorkeep_cancel", "doorkeep_instructions"]


@pytest.mark.parametrize(
    ("method", "headers", "status", "code"),
    [
        ("tools/list", {"Mcp-Method": "tools/call"}, 400, -32020),
        ("tools/call", {"Mcp-Name": "another"}, 400, -32020),
        ("ping", {}, 404, -32601),
        ("tools/call", {"Mcp-Name": "missing"}, 200, -32602),
    ],
)
def test_the_current_revisions_errors(agent, method, headers, status, code):
    reply = post_current(agent, method, {"name": "missing"}, **headers)
    assert (reply.status_code, reply.json()["error"]["code"]) == (status, code)


def test_an_unknown_revision_is_refused_with_the_supported_ones(agent):
    reply = agent.post("tools/list", headers={"MCP-Protocol-Version": "2099-01-01"})
    assert (reply.status_code, reply.json()["error"]["code"]) == (400, -32022)
    assert CURRENT in reply.json()["error"]["data"]["supported"]


def test_a_batch_is_answered_without_its_notifications(agent):
    batch = [{"jsonrpc": "2.0", "method": "ping", "id": "a"}, {"jsonrpc": "2.0", "method": "notifications/initialized"}]
    assert agent.http.post(agent.mcp_url, json=batch).json() == [{"jsonrpc": "2.0", "id": "a", "result": {}}]
    reply = agent.http.post(agent.mcp_url, json=batch[1])
    assert (reply.status_code, reply.content) == (202, b"")


@pytest.mark.parametrize(
    ("origin", "status"), [("http://evil.example", 403), ("null", 403), ("http://localhost:1", 200)]
)
def test_origin_is_checked(agent, origin, status):
    assert agent.post("ping", headers={"Origin": origin}).status_code == status


@pytest.mark.parametrize("authorization", ["", "Bearer dka_wrong", "Bearer dkr_wrong", "Basic abc"])
def test_a_bad_token_gets_401(agent, authorization):
    reply = agent.post("ping", headers={"Authorization": authorization})
    assert reply.status_code == 401
    assert reply.headers["WWW-Authenticate"].startswith("Bearer")


def test_there_are_no_sessions_to_stream_or_end(agent):
    assert agent.http.get(agent.mcp_url).status_code == agent.http.delete(agent.mcp_url).status_code == 405


@pytest.mark.parametrize(
    ("body", "status", "says"),
    [
        (b"{", 400, "not valid JSON"),
        (b"[]", 400, "not a JSON-RPC"),
        (b"[" * 65 + b"]" * 65, 400, "nested more than 64"),
        (b"[" * 100_000, 400, "nested more than 64"),
        (b" " * (4 * 1024 * 1024 + 1), 413, "larger than the limit"),
    ],
    ids=["cut short", "empty batch", "deep", "very deep", "large"],
)
def test_a_bad_body_is_refused_with_its_cause(agent, body, status, says):
    reply = agent.http.post(agent.mcp_url, content=body)
    assert reply.status_code == status
    assert says in reply.text


@pytest.mark.slow
def test_a_long_hold_is_kept_alive_as_a_stream(embedded, upstream):
    agent = embedded.add_agent(holdSeconds=16)
    reply = agent.post("tools/call", {"name": embedded.connect(upstream.url, agent).tool("delete_note")})
    assert reply.text.startswith(": waiting\n\n")
    assert messages_in(reply)[0]["result"]["_meta"]["doorkeep/call"]["status"] == "pending"
