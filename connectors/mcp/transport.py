"""One JSON-RPC message to an MCP server over Streamable HTTP, and its answer."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from contextlib import aclosing, suppress
from dataclasses import dataclass
from typing import Protocol

import aiohttp
from yarl import URL

from connectors.mcp import protocol
from connectors.mcp.replies import read_messages
from connectors.upstream import CredentialRejected, OutcomeUnknown, UpstreamError
from core import jsontext, loop, outbound
from core.addresses import same_origin
from core.jsontext import JsonObject

MAX_REDIRECTS = 3
_BASE_HEADERS = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}


class TurnedAway(UpstreamError):
    """An HTTP 4xx: the server did not take the request."""

    def __init__(self, status: int, body: bytes) -> None:
        super().__init__(f"The server turned the request away with HTTP {status}.")
        self.status = status
        self.blames_the_session = status == 404 or (status == 400 and b"session" in body.lower())


@dataclass(slots=True)
class Answer:
    message: JsonObject
    session_id: str | None


class Carrier(Protocol):
    """What takes a message to a server: HTTP, or a child's standard input."""

    async def post(
        self, message: JsonObject, headers: Mapping[str, str], on_progress: Callable[[JsonObject], None] | None = None
    ) -> Answer: ...

    async def end_session(self, headers: Mapping[str, str]) -> None: ...


class Transport:
    def __init__(self, url: str, credential_headers: Mapping[str, str], secrets: Sequence[str]) -> None:
        self._url = URL(url)
        self.authorize(credential_headers, secrets)

    def authorize(self, credential_headers: Mapping[str, str], secrets: Sequence[str]) -> None:
        self._headers = _BASE_HEADERS | dict(credential_headers)
        self._secrets = secrets

    async def post(
        self, message: JsonObject, headers: Mapping[str, str], on_progress: Callable[[JsonObject], None] | None = None
    ) -> Answer:
        try:
            response = await self._open(jsontext.encode(message), {**self._headers, **headers})
            try:
                await _raise_for_status(response)
                is_request = "id" in message and "method" in message
                reply = await self._reply_to(message["id"], response, headers, on_progress) if is_request else {}
            except BaseException:
                response.close()
                raise
        except (aiohttp.ClientError, OSError) as error:
            if outbound.never_connected(error):
                raise UpstreamError(f"The server could not be reached: {outbound.describe(error)}.") from None
            raise OutcomeUnknown(f"The server gave no answer: {outbound.describe(error)}.") from None
        if not response.content.at_eof():
            loop.spawn(_let_finish(response))
        return Answer(reply, response.headers.get("Mcp-Session-Id"))

    async def end_session(self, headers: Mapping[str, str]) -> None:
        """Some servers cap their open sessions, so each one is given back."""
        with suppress(aiohttp.ClientError, OSError):
            request = outbound.session().delete(self._url, headers={**self._headers, **headers}, allow_redirects=False)
            async with asyncio.timeout(2), request:
                pass

    async def _open(self, body: bytes, headers: Mapping[str, str]) -> aiohttp.ClientResponse:
        url = self._url
        for _ in range(MAX_REDIRECTS + 1):
            response = await outbound.session().post(url, data=body, headers=headers, allow_redirects=False)
            if response.status not in (307, 308):
                return response
            response.release()
            url = self._redirected(url, response.headers.get("Location", ""))
        raise UpstreamError("The server redirects in a circle.")

    def _redirected(self, url: URL, location: str) -> URL:
        with suppress(ValueError):
            if same_origin(moved := url.join(URL(location)), self._url):
                return moved
        raise UpstreamError("The server redirects to another host, where the credential may not follow.")

    async def _reply_to(
        self,
        request_id: object,
        response: aiohttp.ClientResponse,
        headers: Mapping[str, str],
        on_progress: Callable[[JsonObject], None] | None,
    ) -> JsonObject:
        async with aclosing(read_messages(response, self._secrets)) as messages:  # type: ignore[type-var]
            async for message in messages:
                method = message.get("method")
                if method is None and message.get("id") in (request_id, None):
                    return message
                if method is not None and "id" in message:
                    await self._decline(message, headers)
                elif method == "notifications/progress" and on_progress and isinstance(message.get("params"), dict):
                    on_progress(message["params"])
        raise OutcomeUnknown("The server ended its reply without an answer.")

    async def _decline(self, request: JsonObject, headers: Mapping[str, str]) -> None:
        # A failure here must not pass for the refusal of the call itself, which would then be sent again.
        with suppress(UpstreamError):
            await self.post(declining(request), headers)


def declining(request: JsonObject) -> JsonObject:
    """Doorkeep offers no sampling, roots or elicitation. Saying so keeps the tool from waiting for ever."""
    refusal = {"error": {"code": protocol.METHOD_NOT_FOUND, "message": "Method not found"}}
    return {"jsonrpc": "2.0", "id": request["id"], **({"result": {}} if request["method"] == "ping" else refusal)}


async def _raise_for_status(response: aiohttp.ClientResponse) -> None:
    status = response.status
    if status in (401, 403):
        message = f"The server did not accept the credential (HTTP {status})."
        raise CredentialRejected(message, status=status, challenge=response.headers.get("WWW-Authenticate", ""))
    if 400 <= status < 500:
        raise TurnedAway(status, await response.content.read(4096))
    if status >= 300:
        raise OutcomeUnknown(f"The server answered with HTTP {status}.")


async def _let_finish(response: aiohttp.ClientResponse) -> None:
    """A stream that is read to its end leaves a connection that can be used again."""
    with suppress(aiohttp.ClientError, OSError):
        async with asyncio.timeout(1), response:
            while await response.content.readany():
                pass
