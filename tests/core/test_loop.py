import asyncio
from contextlib import suppress

from core import loop


async def test_shutdown_ends_a_service_that_swallows_a_cancellation(monkeypatch):
    async def stubborn():
        with suppress(asyncio.CancelledError):
            await asyncio.Event().wait()
        await asyncio.Event().wait()

    own = {"_loop": asyncio.get_running_loop(), "_work": set(), "_services": set(), "CANCEL_AGAIN_SECONDS": 0.01}
    for name, value in own.items():
        monkeypatch.setattr(loop, name, value)
    loop.keep_running(stubborn())
    await asyncio.sleep(0)
    await asyncio.sleep(0)
    (service,) = loop._services
    await asyncio.wait([asyncio.create_task(loop.drain(0))], timeout=10)
    assert service.cancelled()
