"""One life of a stdio server: JSON-RPC messages, a line each, over its standard input and output."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from django.conf import settings

from connectors.mcp import transport
from connectors.mcp.replies import decode_message
from connectors.mcp.transport import Answer
from connectors.upstream import OutcomeUnknown, UpstreamError
from core import commands, jsontext
from core.jsontext import JsonObject

OnProgress = Callable[[JsonObject], None] | None

LAST_WORDS_SECONDS = 1


class Child:
    def __init__(
        self,
        command: Sequence[str],
        environment: Mapping[str, str],
        secrets: Sequence[str],
        on_output: Callable[[bytes], None],
    ) -> None:
        self._secrets = secrets
        self._on_output = on_output
        self._waiting: dict[object, tuple[asyncio.Future[JsonObject], OnProgress]] = {}
        self._input: asyncio.StreamWriter | None = None
        self._started, self._told_to_end = asyncio.Event(), asyncio.Event()
        self._ended_because = ""
        self._life = asyncio.create_task(self._live(command, environment))

    @property
    def has_ended(self) -> bool:
        return self._told_to_end.is_set() or bool(self._ended_because)

    async def post(self, message: JsonObject, headers: Mapping[str, str], on_progress: OnProgress = None) -> Answer:
        await self._started.wait()
        if self.has_ended:
            raise UpstreamError(self._ended_because or "The server was stopped.")
        self._write(message)
        if "id" not in message:
            return Answer({}, None)
        request_id, reply = message["id"], asyncio.get_running_loop().create_future()
        self._waiting[request_id] = reply, on_progress
        try:
            return Answer(await reply, None)
        except asyncio.CancelledError:
            self._write({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": request_id}})
            raise
        finally:
            del self._waiting[request_id]

    async def end_session(self, headers: Mapping[str, str]) -> None:
        self._told_to_end.set()
        await asyncio.shield(self._life)

    async def _live(self, command: Sequence[str], environment: Mapping[str, str]) -> None:
        # Not Doorkeep's own folder, from which a server that reads .env would take Doorkeep's secrets.
        folder = settings.HOME / "servers"
        folder.mkdir(exist_ok=True)
        limit = settings.MAX_RESULT_BYTES
        try:
            async with commands.running(
                command, variables=environment, folder=str(folder), longest_line=limit
            ) as process:
                self._input = process.stdin
                self._started.set()
                await self._attend(process)
        except commands.NotStarted as error:
            self._ended_because = str(error)
        finally:
            self._ended_because = self._ended_because or "The server was stopped."
            self._started.set()
            for reply, _ in self._waiting.values():
                if not reply.done():
                    reply.set_exception(OutcomeUnknown(self._ended_because))

    async def _attend(self, process: asyncio.subprocess.Process) -> None:
        assert process.stdin and process.stdout and process.stderr  # noqa: PT018
        steps = self._read_messages(process.stdout), process.wait(), self._read_errors(process.stderr)
        reading, exiting, _ = tasks = [asyncio.create_task(step) for step in steps]
        told = asyncio.create_task(self._told_to_end.wait())
        try:
            await asyncio.wait([reading, exiting, told], return_when=asyncio.FIRST_COMPLETED)
            self._told_to_end.set()
            # The end of its input is a server's cue to save its work and leave.
            process.stdin.close()
            await asyncio.wait(tasks, timeout=LAST_WORDS_SECONDS)
            if not self._ended_because and process.returncode is not None:
                self._ended_because = f"The server's program ended with exit code {process.returncode}."
        finally:
            for task in (*tasks, told):
                task.cancel()

    async def _read_messages(self, output: asyncio.StreamReader) -> None:
        try:
            async for line in output:
                if line.lstrip().startswith(b"{"):
                    with suppress(OutcomeUnknown):
                        self._receive(decode_message(line, self._secrets))
                else:
                    # Many servers print a greeting where only messages belong.
                    self._on_output(line)
        except ValueError:
            self._ended_because = (
                f"The server's answer is larger than the limit of {settings.MAX_RESULT_BYTES:,} bytes."
            )

    async def _read_errors(self, errors: asyncio.StreamReader) -> None:
        while chunk := await errors.read(65536):
            self._on_output(chunk)

    def _receive(self, message: JsonObject) -> None:
        method, params = message.get("method"), message.get("params")
        if method is None:
            reply, _ = self._waiter(message.get("id"))
            if reply and not reply.done():
                reply.set_result(message)
        elif "id" in message:
            self._write(transport.declining(message))
        elif method == "notifications/progress" and isinstance(params, dict):
            _, on_progress = self._waiter(params.get("progressToken"))
            if on_progress:
                on_progress(params)

    def _waiter(self, request_id: object) -> tuple[asyncio.Future[JsonObject] | None, OnProgress]:
        return self._waiting.get(request_id if isinstance(request_id, int) else None, (None, None))

    def _write(self, message: JsonObject) -> None:
        if self._input and not self._input.is_closing():
            self._input.write(jsontext.encode(message) + b"\n")
