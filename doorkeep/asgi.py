"""Routes /mcp around Django, whose middleware would cost four times the CPU of a whole call."""

from collections.abc import Iterator
from contextlib import closing
from itertools import takewhile
from typing import Any

from a2wsgi import WSGIMiddleware
from django.conf import settings
from django.core.wsgi import get_wsgi_application

from doorkeep.exchange import BodyTooLarge, Disconnected, Exchange, Message, Receive, Send

_wsgi_application = get_wsgi_application()

from doorkeep.gateway import endpoint  # noqa: E402 - it needs Django set up


async def application(scope: Message, receive: Receive, send: Send) -> None:
    exchange = Exchange(scope, receive, send)
    try:
        if scope["path"] in ("/mcp", "/mcp/"):
            await endpoint.serve(exchange)
        elif scope["path"] == "/healthz":
            await exchange.reply(200, {"status": "ok"})
        elif "\0" in scope["path"] or b"%00" in scope["query_string"]:
            await exchange.reply(400, {"detail": "The URL holds a NUL character."})
        else:
            await _serve_django(exchange)
    except BodyTooLarge:
        await exchange.reply(
            413, {"detail": f"The request is larger than the limit of {settings.MAX_BODY_BYTES:,} bytes."}
        )
    except Disconnected:
        return


async def _serve_django(exchange: Exchange) -> None:
    """The body is read first, so that a slow sender holds none of Django's threads."""
    body = await exchange.read_body()
    headers = [pair for pair in exchange.scope["headers"] if pair[0] not in (b"content-length", b"transfer-encoding")]
    headers.append((b"content-length", b"%d" % len(body)))

    async def replay() -> Message:
        return {"type": "http.request", "body": body, "more_body": False}

    await _django({**exchange.scope, "headers": headers, "hangup": exchange.watch_for_hangup()}, replay, exchange.send)


def _until_hangup(environ: Any, start_response: Any) -> Iterator[bytes]:
    """An abandoned download would otherwise run to its end, in one of the few threads."""
    hangup = environ["asgi.scope"]["hangup"]
    with closing(_wsgi_application(environ, start_response)) as response:
        yield from takewhile(lambda _: not hangup.done(), response)


# As WSGI in a fixed pool, Django keeps its database connections. As ASGI it would open one for each request.
_django: Any = WSGIMiddleware(_until_hangup, workers=12)
