"""An agent that speaks bare JSON-RPC to /mcp, so that tests see exactly what is on the wire."""

import json

import httpx

CURRENT = "2026-07-28"
ENVELOPE = {"io.modelcontextprotocol/protocolVersion": CURRENT, "io.modelcontextprotocol/clientCapabilities": {}}


class Result(dict):
    @property
    def text(self):
        return "\n".join(block["text"] for block in self["content"] if block["type"] == "text")

    @property
    def call_id(self):
        return self["_meta"]["doorkeep/call"]["id"]

    @property
    def status(self):
        return self["_meta"]["doorkeep/call"]["status"]


class Agent:
    def __init__(self, url, created, issued):
        self.id, self.slug, self.token, self.token_id = created["id"], created["slug"], issued["token"], issued["id"]
        self.mcp_url = f"{url}/mcp"
        self.headers = {"Authorization": f"Bearer {self.token}"}
        accept = {"Accept": "application/json, text/event-stream"}
        self.http = httpx.Client(headers=self.headers | accept, timeout=60, verify=False)

    def post(self, method, params=None, **options):
        message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params or {}}
        return self.http.post(self.mcp_url, json=message, **options)

    def request(self, method, params=None, **options):
        """The whole JSON-RPC reply."""
        response = self.post(method, params, **options)
        assert response.status_code == 200, response.text
        return messages_in(response)[-1]

    def call(self, name, /, **arguments):
        reply = self.request("tools/call", {"name": name, "arguments": arguments})
        assert "result" in reply, reply
        return Result(reply["result"])

    def refusal_of(self, name, /, **arguments):
        return self.request("tools/call", {"name": name, "arguments": arguments})["error"]

    def wait(self, call_id):
        return self.call("doorkeep_wait", id=call_id)

    def tools(self):
        return {tool["name"]: tool for tool in self.request("tools/list")["result"]["tools"]}


def messages_in(response):
    if response.headers["content-type"].startswith("text/event-stream"):
        return [json.loads(line[5:]) for line in response.text.split("\n") if line.startswith("data:")]
    return [response.json()]
