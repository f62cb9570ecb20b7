"""Facts of MCP that both sides of the gateway use."""

import threading
from functools import cache
from types import ModuleType

from core import VERSION, jsontext
from core.jsontext import JsonObject

# From this revision on there is no handshake: each request describes itself in `_meta`.
CURRENT_REVISION = "2026-07-28"
HANDSHAKE_REVISIONS = ("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05")

REVISION_KEY = "io.modelcontextprotocol/protocolVersion"
CAPABILITIES_KEY = "io.modelcontextprotocol/clientCapabilities"
CLIENT_INFO_KEY = "io.modelcontextprotocol/clientInfo"
SERVER_INFO_KEY = "io.modelcontextprotocol/serverInfo"

PARSE_ERROR = -32700
INVALID_REQUEST = -32600
METHOD_NOT_FOUND = -32601
INVALID_PARAMS = -32602
INTERNAL_ERROR = -32603

IDENTITY = {"name": "doorkeep", "title": "Doorkeep", "version": VERSION}

_importing = threading.Lock()


@cache
def header_rules() -> ModuleType:
    """The SDK's rules for the current revision's headers. Importing the SDK is slow, so it waits for first use."""
    # Two threads that import its tangle of modules at once can deadlock.
    with _importing:
        from mcp.shared import inbound

    return inbound


def marks_headers(schema: JsonObject) -> bool:
    return b'"x-mcp-header"' in jsontext.encode(schema)
