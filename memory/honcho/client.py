"""Honcho's REST API, version 3. Nothing is retried unasked: it takes no idempotency key."""

import asyncio
import itertools
import math
from collections.abc import Coroutine
from typing import Any, TypeVar

import aiohttp
import msgspec
from django.conf import settings

from core import loop, outbound
from core.errors import Refused
from core.jsontext import JsonObject
from memory.honcho.errors import HonchoError, NotHoncho, TurnedAway, Unreachable
from memory.honcho.replies import Listing
from memory.models import MemorySettings

T = TypeVar("T")

PAGE_SIZE = 100
RATE_LIMITS_WAITED_OUT = 5
# In the metadata of the sessions and messages that Doorkeep makes.
SOURCE = {"source": "doorkeep"}


class Honcho:
    """Paths are inside the workspace, unless they start with /v3. A patient client waits out a 429."""

    def __init__(self, config: MemorySettings, *, seconds: float, is_patient: bool = False) -> None:
        self._config, self._seconds, self._is_patient = config, seconds, is_patient

    @classmethod
    def for_a_person(cls, config: MemorySettings) -> "Honcho":
        """For requests that someone waits for on a page."""
        return cls(config, seconds=settings.CHECK_SECONDS)

    async def get(self, path: str, reply: type[T], **params: Any) -> T:
        return _decode(await self._request("GET", path, None, params), reply)

    async def post(self, path: str, body: JsonObject, reply: type[T], **params: Any) -> T:
        return _decode(await self._request("POST", path, body, params), reply)

    async def put(self, path: str, body: JsonObject) -> None:
        await self._request("PUT", path, body, {})

    async def delete(self, path: str) -> None:
        """What is already gone counts as deleted."""
        try:
            await self._request("DELETE", path, None, {})
        except TurnedAway as error:
            if error.status != 404:
                raise

    async def listing(self, path: str, item: type[T], filters: JsonObject, *, at_least: float = math.inf) -> Listing[T]:
        """The first items of a list, or all of them."""
        found: list[T] = []
        for page in itertools.count(1):
            reply = await self.post(path, {"filters": filters}, Listing[item], page=page, size=PAGE_SIZE)  # type: ignore[valid-type]
            found += reply.items
            if not reply.items or len(found) >= min(at_least, reply.total):
                break
        return Listing(found, reply.total)

    async def _request(self, method: str, path: str, body: JsonObject | None, params: JsonObject) -> bytes:
        for _ in range(RATE_LIMITS_WAITED_OUT if self._is_patient else 0):
            try:
                return await self._request_once(method, path, body, params)
            except TurnedAway as error:
                if error.status != 429:
                    raise
                await asyncio.sleep(error.retry_after or 1)
        return await self._request_once(method, path, body, params)

    async def _request_once(self, method: str, path: str, body: JsonObject | None, params: JsonObject) -> bytes:
        config = self._config
        url = config.url + (path if path.startswith("/v3") else f"/v3/workspaces/{config.workspace_id}{path}")
        headers = {"Authorization": f"Bearer {config.api_key}"} if config.api_key else {}
        request = outbound.session().request(
            method, url, json=body, params=params, headers=headers, allow_redirects=False
        )
        try:
            async with asyncio.timeout(self._seconds), request as response:
                content = await outbound.read(response, limit=settings.MAX_RESULT_BYTES)
        except outbound.TooLarge:
            raise NotHoncho from None
        except (aiohttp.ClientError, OSError) as error:
            raise Unreachable(
                outbound.describe(error),
                is_unclear=not outbound.never_connected(error),
                may_still_land=isinstance(error, TimeoutError),
            ) from None
        if response.status >= 300:
            raise TurnedAway(response.status, content, response.headers.get("Retry-After", ""))
        return content


def run_or_refuse(requests: Coroutine[Any, Any, T]) -> T:
    """Wait for them from a thread, and tell the person who asked if Honcho fails."""
    try:
        return loop.run(requests)
    except HonchoError as error:
        raise Refused(str(error)) from None


def _decode(content: bytes, reply: type[T]) -> T:
    try:
        return msgspec.json.decode(content, type=reply)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        raise NotHoncho from None
