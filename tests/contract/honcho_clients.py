"""Just enough of a client for Honcho's REST API and MCP server, sharing no code with Doorkeep's."""

import json
import time
from collections.abc import Callable
from dataclasses import dataclass, field

import httpx

PATIENCE = 60
# Shared, because loading the CA bundle takes longer than most of these tests.
TLS = httpx.create_ssl_context()
VERSION = "2025-11-25"
ACCEPT = {"Accept": "application/json, text/event-stream"}


@dataclass
class Target:
    url: str
    mcp_url: str
    admin_key: str = field(repr=False)
    derive: Callable

    def client(self, key, path=""):
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        return httpx.Client(base_url=self.url.rstrip("/") + path, headers=headers, timeout=PATIENCE, verify=TLS)

    def wait_for_worker(self, condition):
        self.derive()
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, "Honcho's deriver did not get there. Is it running?"
            time.sleep(0.2)


def record(workspace, content, *, session="thread", peer="operator", **fields):
    message = {"peer_id": peer, "content": content, **fields}
    return workspace.post(f"/sessions/{session}/messages", json={"messages": [message]})


def conclude(workspace, *facts, peer="operator", **fields):
    workspace.post("/peers", json={"id": peer}).raise_for_status()
    conclusions = [{"content": fact, "observer_id": peer, "observed_id": peer, **fields} for fact in facts]
    return workspace.post("/conclusions", json={"conclusions": conclusions})


def recall(workspace, *, peer="operator", **options):
    return workspace.post(f"/peers/{peer}/representation", json=options).raise_for_status().json()["representation"]


def listed(workspace, path, column="content", **filters):
    page = workspace.post(path, json={"filters": filters}).raise_for_status().json()
    return [item[column] for item in page["items"]]


def problem(response):
    """The kind and place of a 422's first validation error."""
    assert response.status_code == 422, response.text
    error = response.json()["detail"][0]
    return error["type"], error["loc"]


class McpClient:
    """Takes JSON or SSE replies, with or without a session, because Honcho's releases differ in both."""

    def __init__(self, url, key, headers):
        self.url = url
        self.http = httpx.Client(
            headers={"Authorization": f"Bearer {key}"} | ACCEPT | headers, timeout=PATIENCE, verify=TLS
        )
        client = {"name": "contract", "version": "1"}
        self.greeting = self.request("initialize", protocolVersion=VERSION, capabilities={}, clientInfo=client)
        self.http.headers["MCP-Protocol-Version"] = VERSION
        self.http.post(url, json={"jsonrpc": "2.0", "method": "notifications/initialized"}).raise_for_status()

    def close(self):
        if "Mcp-Session-Id" in self.http.headers:
            self.http.delete(self.url)
        self.http.close()

    def request(self, method, **params):
        response = self.http.post(self.url, json={"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
        assert response.status_code == 200, response.text
        if session := response.headers.get("Mcp-Session-Id"):
            self.http.headers["Mcp-Session-Id"] = session
        if response.headers["Content-Type"].startswith("application/json"):
            return response.json()["result"]
        data = [line.removeprefix("data:") for line in response.text.split("\n") if line.startswith("data:")]
        return json.loads(data[-1])["result"]

    def tools(self):
        return {tool["name"]: tool for tool in self.request("tools/list")["tools"]}

    def text(self, name, **arguments):
        return self._call(name, arguments, is_error=False)

    def json(self, name, **arguments):
        return json.loads(self.text(name, **arguments))

    def failure(self, name, **arguments):
        return self._call(name, arguments, is_error=True)

    def _call(self, name, arguments, *, is_error):
        result = self.request("tools/call", name=name, arguments=arguments)
        assert result.get("isError", False) == is_error, result
        assert "structuredContent" not in result
        (block,) = result["content"]
        return block["text"]
