"""A stand-in for Mem0's hosted MCP server, built on the MCP SDK as Mem0's published server is.

Like that one, it lists its tools for any key, and reports an error of Mem0's API as JSON in a successful result.
"""

import json
import uuid

from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError

from tests.standins.serving import StandIn


class Mem0(StandIn):
    key = "m0-stand-in-key-0123456789"

    def __init__(self):
        super().__init__()
        self.url, self.memories, self.outage = f"{self.origin}/mcp/", {}, None
        self.app = self._server().streamable_http_app()

    def _answer(self, context, work):
        key = context.request_context.request.headers.get("authorization", "").removeprefix("Bearer ")
        if not key.startswith("m0-"):
            raise ToolError("Invalid MEM0_API_KEY format.")
        if key != self.key:
            return json.dumps({"error": "Invalid API key.", "status": 401, "payload": None})
        return json.dumps({"error": self.outage, "status": 503, "payload": None} if self.outage else work())

    def _server(self):
        server = MCPServer("mem0")

        @server.tool()
        def list_entities(context: Context) -> str:
            users = sorted({memory["user_id"] for memory in self.memories.values()})
            return self._answer(context, lambda: {"results": [{"type": "user", "name": name} for name in users]})

        @server.tool()
        def add_memory(context: Context, text: str, user_id: str = "mem0-mcp") -> str:
            memory = {"id": str(uuid.uuid4()), "memory": text, "user_id": user_id}
            return self._answer(context, lambda: {"results": [self.memories.setdefault(memory["id"], memory)]})

        @server.tool()
        def search_memories(context: Context, query: str, filters: dict) -> str:
            own = [memory for memory in self.memories.values() if {"user_id": memory["user_id"]} in filters["AND"]]
            return self._answer(context, lambda: {"results": [memory for memory in own if query in memory["memory"]]})

        @server.tool()
        def delete_memory(context: Context, memory_id: str) -> str:
            return self._answer(context, lambda: self.memories.pop(memory_id) and {"message": "Memory deleted"})

        return server
