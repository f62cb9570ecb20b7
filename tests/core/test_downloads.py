import asyncio

from doorkeep import asgi

CHUNKS = 100_000


async def test_a_download_stops_once_its_reader_has_left(monkeypatch):
    chunks, incoming = iter(range(CHUNKS)), asyncio.Queue()

    def download(environ, start_response):
        start_response("200 OK", [])
        return (b"row\n" for _ in chunks)

    async def leave(message):
        incoming.put_nowait({"type": "http.disconnect"})

    monkeypatch.setattr(asgi, "_wsgi_application", download)
    incoming.put_nowait({"type": "http.request", "body": b"", "more_body": False})
    scope = {"type": "http", "http_version": "1.1", "method": "GET", "path": "/", "query_string": b"", "headers": []}
    await asgi.application(scope, incoming.get, leave)
    assert next(chunks, CHUNKS) < 100
