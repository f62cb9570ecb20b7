"""What the commands do as they start and stop."""

import asyncio
import gc
import resource
from contextlib import suppress
from functools import partial

from django.conf import settings
from django.db import Error

from connectors import pool
from core import loop, outbound, periodic, wakeups
from core.db.threads import in_thread
from doorkeep import migrating, secret_check
from doorkeep.operations import presence
from doorkeep.workers.pools import Pools
from memory import scrubbing

MOST_OPEN_FILES = 24_576
LARGEST_REUSED_BUFFER = 4 * 1024 * 1024


def open_database() -> None:
    migrating.bring_up_to_date()
    secret_check.require()


def start(pools: Pools | None) -> None:
    """Call it on the loop."""
    loop.adopt()
    _allow_many_sockets()
    _reuse_large_buffers()
    if settings.REDIS_URL:
        loop.keep_running(wakeups.listen_to_other_processes())
    periodic.repeat(partial(presence.announce, is_worker=bool(pools)), seconds=presence.ANNOUNCE_EVERY_SECONDS)
    periodic.repeat(scrubbing.warm_up_if_enabled, seconds=2)
    if pools:
        pools.start()
    # What was loaded at start lives for good, so the garbage collector need not walk it again.
    gc.freeze()


async def stop(pools: Pools | None) -> None:
    """Finish the calls in flight, then give back the upstream sessions."""
    wakeups.begin_closing()
    if pools:
        await asyncio.to_thread(pools.stop)
    await loop.drain(settings.SHUTDOWN_SECONDS)
    await pool.close_all()
    await outbound.close()
    with suppress(Error):
        await in_thread(presence.leave)


def _allow_many_sockets() -> None:
    """Each waiting agent holds one, and the usual soft limit is 1,024, or 256 on macOS."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, MOST_OPEN_FILES)), hard))


def _reuse_large_buffers() -> None:
    """glibc keeps twice the largest block it has seen freed. With less, each large result faults its pages in anew."""
    bytes(LARGEST_REUSED_BUFFER)
