"""The process's one event loop. Everything that waits on the network runs here, so that it holds no thread."""

import asyncio
import logging
import threading
from collections.abc import Coroutine
from typing import Any, TypeVar

import uvloop

T = TypeVar("T")

# Longer than any task takes to tidy up after itself.
CANCEL_AGAIN_SECONDS = 5

logger = logging.getLogger(__name__)

_loop: asyncio.AbstractEventLoop | None = None
_starting = threading.Lock()
_work: set[asyncio.Task[Any]] = set()
_services: set[asyncio.Task[Any]] = set()


def adopt() -> None:
    """Make the running loop the process's loop. Without this, one is started in a thread on first use."""
    global _loop
    _loop = asyncio.get_running_loop()


def get() -> asyncio.AbstractEventLoop:
    global _loop
    with _starting:
        if _loop is None:
            _loop = uvloop.new_event_loop()
            threading.Thread(target=_loop.run_forever, name="event-loop", daemon=True).start()
        return _loop


def run(work: Coroutine[Any, Any, T]) -> T:
    """Run `work` on the loop and wait for it, from a thread. Never inside a transaction."""
    return asyncio.run_coroutine_threadsafe(work, get()).result()


def spawn(work: Coroutine[Any, Any, Any]) -> None:
    """Start `work` from any thread. Shutdown waits for it."""
    get().call_soon_threadsafe(_track, work, _work)


def keep_running(service: Coroutine[Any, Any, Any]) -> None:
    """Start an endless `service` from any thread. Shutdown cancels it."""
    get().call_soon_threadsafe(_track, service, _services)


async def drain(seconds: float) -> None:
    """Give spawned work this long to finish, then cancel whatever still runs."""
    deadline = get().time() + seconds
    while _work and (remaining := deadline - get().time()) > 0:
        await asyncio.wait(_work, timeout=remaining)
    # Once is not enough: on Python 3.11, `wait_for` can swallow a cancellation, and Redis's client sends with it.
    while left := _work | _services:
        for task in left:
            task.cancel()
        await asyncio.wait(left, timeout=CANCEL_AGAIN_SECONDS)


def _track(work: Coroutine[Any, Any, Any], group: set[asyncio.Task[Any]]) -> None:
    task = asyncio.create_task(work)
    group.add(task)
    task.add_done_callback(group.discard)
    task.add_done_callback(_log_failure)


def _log_failure(task: asyncio.Task[Any]) -> None:
    if not task.cancelled() and (error := task.exception()):
        logger.error("Background work failed", exc_info=error)
