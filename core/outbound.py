"""All outbound HTTP. Each socket is checked against the address that it is about to connect to."""

import socket
from functools import partial
from typing import TYPE_CHECKING, Any

import aiohttp

from core.addresses import ForbiddenAddress, check_address

if TYPE_CHECKING:
    import httpx

CONNECT_SECONDS = 10
# Under the 5 s after which common servers close an idle connection. A write sent just then would end `unknown`.
IDLE_SECONDS = 4

_sessions: dict[bool, aiohttp.ClientSession] = {}


class TooLarge(Exception):
    pass


def session(*, allow_private: bool = True) -> aiohttp.ClientSession:
    """The shared connection pool, for use on the process's loop. Pass `allow_redirects=False` with credentials."""
    if allow_private not in _sessions:
        connector = aiohttp.TCPConnector(
            limit=0, keepalive_timeout=IDLE_SECONDS, socket_factory=partial(_checked_socket, allow_private)
        )
        _sessions[allow_private] = aiohttp.ClientSession(
            connector=connector,
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(total=None, sock_connect=CONNECT_SECONDS),
            headers={"User-Agent": "Doorkeep"},
            read_bufsize=1024 * 1024,
        )
    return _sessions[allow_private]


def client(*, allow_private: bool = True, **options: Any) -> "httpx.AsyncClient":
    """An httpx client over the shared pool. Don't close it: that would close the pool."""
    import httpx
    from httpx_aiohttp import AiohttpTransport

    # The pool's own TLS settings apply; `verify=False` only spares the transport building a context it won't use.
    transport = AiohttpTransport(client=session(allow_private=allow_private), verify=False)
    return httpx.AsyncClient(transport=transport, trust_env=False, **options)


async def read(response: aiohttp.ClientResponse, *, limit: int) -> bytes:
    """The whole body, or `TooLarge` as soon as it has more bytes than `limit`."""
    body = bytearray()
    async for chunk in response.content.iter_any():
        body += chunk
        if len(body) > limit:
            raise TooLarge
    return bytes(body)


def never_connected(error: BaseException) -> bool:
    """Whether a request certainly did not leave. httpx's ConnectError doesn't say: it also covers a dropped reply."""
    return isinstance(_aiohttp_cause(error), (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError))


def describe(error: BaseException) -> str:
    """Why a request failed, in words that hold no URL or header."""
    match _aiohttp_cause(error):
        case aiohttp.ClientConnectorCertificateError():
            return "its TLS certificate is not trusted"
        case aiohttp.ClientSSLError():
            return "it doesn't speak TLS at that address"
        case aiohttp.ClientConnectorDNSError():
            return "its host name was not found"
        case aiohttp.ClientConnectorError(os_error=ForbiddenAddress() as forbidden):
            return str(forbidden)
        case aiohttp.ClientConnectorError():
            return "nothing accepts connections at that address"
        case TimeoutError():
            return "it did not answer in time"
        case _:
            return "the connection broke"


async def close() -> None:
    while _sessions:
        await _sessions.popitem()[1].close()


def _aiohttp_cause(error: BaseException) -> BaseException:
    return error if isinstance(error, aiohttp.ClientError | TimeoutError) else error.__cause__ or error


def _checked_socket(allow_private: bool, address: aiohttp.AddrInfoType) -> socket.socket:
    family, kind, protocol, _, (host, *_) = address
    check_address(host, allow_private=allow_private)
    return socket.socket(family, kind, protocol)
