"""One request to an OAuth server, and whether a private address answered it."""

import asyncio
import ipaddress
import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import aiohttp

from connectors.upstream import UpstreamError
from core import jsontext, outbound
from core.jsontext import JsonObject
from core.text import clean_line

SECONDS = 20
MAX_BYTES = 256 * 1024


@dataclass(frozen=True)
class Reply:
    status: int
    # Empty unless the server sent a JSON object.
    body: JsonObject
    challenge: str
    # Only then may the URLs in it be private too.
    is_from_private: bool

    def text(self, name: str) -> str:
        value = self.body.get(name)
        return value if isinstance(value, str) else ""

    def texts(self, name: str) -> list[str]:
        values = self.body.get(name)
        return [value for value in values if isinstance(value, str)] if isinstance(values, list) else []

    @property
    def complaint(self) -> str:
        """The standard code alone, since a description may repeat a token."""
        code = self.text("error")
        return code if re.fullmatch(r"[a-z_]{1,40}", code) else f"HTTP {self.status}"


async def request(method: str, url: str, *, allow_private: bool, **options: Any) -> Reply:
    """Redirects are not followed."""
    options["headers"] = {"Accept": "application/json"} | options.get("headers", {})
    session = outbound.session(allow_private=allow_private)
    try:
        async with (
            asyncio.timeout(SECONDS),
            session.request(method, url, allow_redirects=False, middlewares=[_note_peer], **options) as response,
        ):
            assert isinstance(response, _Response)
            challenge = ", ".join(response.headers.getall("WWW-Authenticate", []))
            return Reply(response.status, await _read_object(response), challenge, is_private(response.peer))
    except (aiohttp.ClientError, OSError) as error:
        raise UpstreamError(f"The server for signing in could not be reached: {outbound.describe(error)}.") from None


def is_private(address: str) -> bool:
    return not ipaddress.ip_address(address.partition("%")[0]).is_global


def challenge_part(challenge: str, name: str) -> str:
    """One parameter of a WWW-Authenticate header."""
    for key, quoted, bare in re.findall(r'([\w-]+)=(?:"((?:[^"\\]|\\.)*)"|([^\s,]*))', challenge):
        if key.lower() == name:
            return clean_line(quoted or bare)
    return ""


class _Response(aiohttp.ClientResponse):
    """Remembers who answered. Looking the host up a second time could give another address."""

    peer: str

    async def start(self, connection: aiohttp.connector.Connection) -> aiohttp.ClientResponse:
        peer = connection.transport and connection.transport.get_extra_info("peername")
        if not peer:
            raise aiohttp.ServerDisconnectedError
        self.peer = peer[0]
        return await super().start(connection)


async def _note_peer(request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType) -> aiohttp.ClientResponse:
    request.response_class = _Response
    return await send(request)


async def _read_object(response: aiohttp.ClientResponse) -> JsonObject:
    if response.content_type != "text/event-stream":
        with suppress(outbound.TooLarge, jsontext.BadJson):
            if isinstance(value := jsontext.parse(await outbound.read(response, limit=MAX_BYTES)), dict):
                return value
    return {}
