"""Runs an ASGI app on loopback for the length of a test."""

import asyncio
import socket
import threading
from contextlib import ExitStack, contextmanager, suppress

import uvicorn
from starlette.requests import Request

from tests.harness.programs import free_port
from tests.harness.waiting import PATIENCE, eventually


class StandIn:
    """A server at `origin`, which runs inside `with` and may be entered again. Give it `respond` or `app`."""

    is_holding = False

    def __init__(self):
        self.port = free_port()
        self.origin = f"http://127.0.0.1:{self.port}"
        self._running = ExitStack()

    def __enter__(self):
        self._running.enter_context(serve(self.app, port=self.port))
        return self

    def __exit__(self, *_):
        self.is_holding = False
        self._running.close()

    async def app(self, scope, receive, send):
        if scope["type"] == "http":
            response = await self.respond(Request(scope, receive))
            await response(scope, receive, send)

    async def released(self):
        while self.is_holding:  # noqa: ASYNC110 - another thread clears it
            await asyncio.sleep(0.01)


@contextmanager
def serve(app, *, port=0):
    """Serve `app` from a thread and yield its base URL, which has no trailing slash."""
    # With no log_config, uvicorn leaves the logging of the test process alone.
    # It keeps idle connections, because on a busy machine a write could meet one as it closes, and end `unknown`.
    config = uvicorn.Config(
        app, interface="asgi3", log_config=None, access_log=False, ws="none", timeout_keep_alive=600
    )
    server = _PromptServer(config)
    with socket.create_server(("127.0.0.1", port)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            eventually(lambda: server.started or not thread.is_alive())
            assert server.started, f"{app!r} did not start"
            yield url
        finally:
            server.told_to_stop.set()
            thread.join(PATIENCE)


class _PromptServer(uvicorn.Server):
    """Uvicorn's own takes a fifth of a second to stop, and nearly every test stops one."""

    def __init__(self, config):
        super().__init__(config)
        self.told_to_stop = threading.Event()

    async def main_loop(self):
        await asyncio.to_thread(self.told_to_stop.wait)

    async def shutdown(self, sockets=None):
        for server in self.servers:
            server.close()
        with suppress(TimeoutError):
            async with asyncio.timeout(1):
                await self._finish_replies()
        await self.lifespan.shutdown()

    async def _finish_replies(self):
        while True:
            for connection in list(self.server_state.connections):
                connection.shutdown()
            await asyncio.sleep(0.002)
            if not (self.server_state.connections or self.server_state.tasks):
                return
