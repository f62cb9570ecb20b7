"""Reading an MCP server's reply, as JSON or as a stream of events, within the size limit."""

import re
from collections.abc import AsyncIterator, Iterator, Sequence

import aiohttp
from django.conf import settings
from django.template.defaultfilters import filesizeformat

from connectors.striking import struck
from connectors.upstream import OutcomeUnknown
from core import jsontext
from core.jsontext import JsonObject

# An escaped backslash or a whole pair is matched only to be skipped.
_HALF_A_PAIR = re.compile(rb"(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f]..", re.IGNORECASE)


class EventStream:
    """Turns the chunks of a server-sent event stream into each event's data."""

    def __init__(self) -> None:
        self._line = bytearray()
        self._data: list[bytes] = []
        self._after_carriage_return = False

    def feed(self, chunk: bytes) -> Iterator[bytes]:
        splits_a_crlf = self._after_carriage_return and chunk.startswith(b"\n")
        self._after_carriage_return = chunk.endswith(b"\r")
        for piece in chunk[splits_a_crlf:].splitlines(keepends=True):
            self._line += piece
            if piece.endswith((b"\n", b"\r")):
                line, self._line = self._line.rstrip(b"\r\n"), bytearray()
                if line.startswith(b"data:"):
                    self._data.append(bytes(line[5:]))
                elif not line:
                    data, self._data = b"\n".join(self._data), []
                    if data and not data.isspace():
                        yield data


async def read_messages(response: aiohttp.ClientResponse, secrets: Sequence[str]) -> AsyncIterator[JsonObject]:
    events = EventStream() if response.headers.get("Content-Type", "").startswith("text/event-stream") else None
    chunks, size = [], 0
    while chunk := await response.content.readany():
        size += len(chunk)
        if size > settings.MAX_RESULT_BYTES:
            limit = filesizeformat(settings.MAX_RESULT_BYTES).replace("\xa0", " ")
            raise OutcomeUnknown(f"The server's answer is larger than the limit of {limit}.")
        if events is None:
            chunks.append(chunk)
        else:
            for data in events.feed(chunk):
                yield decode_message(data, secrets)
    if chunks:
        yield decode_message(b"".join(chunks), secrets)


def decode_message(data: bytes, secrets: Sequence[str]) -> JsonObject:
    data = struck(data, secrets)
    try:
        message = jsontext.parse(data)
    except jsontext.BadJson:
        message = _parse_mended(data)
    if not isinstance(message, dict):
        raise OutcomeUnknown("The server's answer is not an MCP message.")
    return message


def _parse_mended(data: bytes) -> object:
    """A JavaScript server that cuts a string in the middle of an emoji sends half of a surrogate pair."""
    try:
        return jsontext.parse(_HALF_A_PAIR.sub(lambda match: match[1] or rb"\ufffd", data))
    except jsontext.BadJson as error:
        raise OutcomeUnknown(f"The server's answer is not an MCP message. {error}") from None
