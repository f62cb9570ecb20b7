"""A stdio server as an upstream: started on demand, kept warm, started again after a crash, and ended when idle."""

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from django.conf import settings

from connectors.mcp.client import McpClient, Session
from connectors.stdio import commands
from connectors.stdio.child import Child
from connectors.striking import struck
from connectors.upstream import Target, ToolCall, UpstreamError
from core import loop
from core.jsontext import JsonObject
from core.text import clean_text

TAIL_CHARACTERS = 4000
# Far more than is shown, so that a secret is never cut in two before it is struck.
_KEPT_BYTES = 64 * 1024
_COLOUR = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")


class StdioServer:
    def __init__(self, target: Target) -> None:
        self._command, self._environment = target.command, target.credential.get("environment", {})
        self._secrets = commands.secrets(self._command, self._environment)
        self._output = bytearray()
        self._client: _Client | None = None
        self._users = 0
        self._warm_until = 0.0
        self._timer: asyncio.TimerHandle | None = None

    @property
    def is_running(self) -> bool:
        return self._client is not None and not self._client.child.has_ended

    @property
    def stderr_tail(self) -> str:
        text = _COLOUR.sub("", bytes(self._output).decode(errors="replace"))
        return clean_text(struck(text, self._secrets))[-TAIL_CHARACTERS:]

    async def list_tools(self) -> list[JsonObject]:
        """This doesn't keep it warm, or the scheduled check would keep every server running for good."""
        async with self._running(warm_for=0) as client:
            return await client.list_tools()

    async def call(self, call: ToolCall) -> JsonObject:
        async with self._running(warm_for=settings.COMMAND_IDLE_SECONDS) as client:
            return await client.call(call)

    async def close(self) -> None:
        if self._client:
            await self._client.close()

    @asynccontextmanager
    async def _running(self, *, warm_for: float) -> AsyncIterator[McpClient]:
        if reason := commands.why_unavailable():
            raise UpstreamError(reason)
        if self._client is None or not self.is_running:
            self._client = _Client(Child(self._command, self._environment, self._secrets, self._keep))
        if self._timer:
            self._timer.cancel()
        self._users += 1
        try:
            yield self._client
        finally:
            self._users -= 1
            clock = asyncio.get_running_loop()
            self._warm_until = max(self._warm_until, clock.time() + warm_for)
            if not self._users:
                self._timer = clock.call_at(self._warm_until, self._end_idle)

    def _end_idle(self) -> None:
        idle, self._client = self._client, None
        if idle:
            loop.spawn(idle.close())

    def _keep(self, output: bytes) -> None:
        self._output += output
        del self._output[:-_KEPT_BYTES]


class _Client(McpClient):
    not_a_server = "That command does not answer as an MCP server."

    def __init__(self, child: Child) -> None:
        super().__init__(child)
        self.child = child
        self.opening_seconds = settings.COMMAND_START_SECONDS

    async def close(self) -> None:
        await self.child.end_session({})

    async def _agree(self) -> Session | None:
        """The handshake comes first here: some older servers exit, or fall silent, at any other first message."""
        agreed = None
        try:
            agreed = await self._initialize() or await self._discover()
        finally:
            if agreed is None:
                await self.close()
        return agreed
