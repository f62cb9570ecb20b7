"""Requests to Cognee's REST API, in the cloud or self-hosted."""

import re
from dataclasses import dataclass
from typing import Any

import aiohttp
from django.conf import settings
from yarl import URL

from connectors import credentials
from connectors.striking import struck
from connectors.upstream import CredentialRejected, OutcomeUnknown, Target, UpstreamError
from core import jsontext, outbound

_TENANT_HOST = re.compile(r"tenant-([0-9a-f-]{36})\.")


@dataclass(frozen=True, slots=True)
class Reply:
    status: int
    text: str

    @property
    def is_success(self) -> bool:
        return 200 <= self.status < 300


def headers_for(url: str, api_key: str) -> dict[str, str]:
    tenant = _TENANT_HOST.match(URL(url).host or "")
    return {"X-Api-Key": api_key} | ({"X-Tenant-Id": tenant[1]} if tenant else {})


class CogneeApi:
    def __init__(self, target: Target) -> None:
        typed = URL(target.url)
        self._root = typed.with_path(typed.path.rstrip("/").removesuffix("/v1").removesuffix("/api")) / "api/v1"
        self._headers = headers_for(target.url, target.credential.get("api_key", ""))
        self._secrets = credentials.secrets(target.credential)

    async def dataset_names(self) -> list[str]:
        # The cloud has this path with a slash and a self-hosted server without, and each redirects from the other.
        reply = await self._request("GET", "datasets/")
        if reply.status in (307, 308, 404):
            reply = await self._request("GET", "datasets")
        if reply.status == 403:
            raise CredentialRejected("Cognee did not accept the API key (HTTP 403).")
        if not reply.is_success:
            raise UpstreamError(f"The server answered HTTP {reply.status} when asked for its datasets.")
        try:
            if isinstance(datasets := jsontext.parse(reply.text), list):
                return [str(dataset["name"]) for dataset in datasets]
        except (jsontext.BadJson, KeyError, TypeError):
            pass
        raise UpstreamError("The server doesn't answer as Cognee's API does.")

    async def post(self, path: str, **body: Any) -> Reply:
        reply = await self._request("POST", path, **body)
        if 300 <= reply.status < 400:
            raise UpstreamError("The server redirects elsewhere, where the credential may not follow.")
        return reply

    async def _request(self, method: str, path: str, **body: Any) -> Reply:
        session, url, limit = outbound.session(), self._root / path, settings.MAX_RESULT_BYTES
        try:
            async with session.request(method, url, headers=self._headers, allow_redirects=False, **body) as response:
                text = (await outbound.read(response, limit=limit)).decode(errors="replace")
        except outbound.TooLarge:
            raise OutcomeUnknown(f"Cognee's answer is larger than the limit of {limit:,} bytes.") from None
        except (aiohttp.ClientError, OSError) as error:
            if outbound.never_connected(error):
                raise UpstreamError(f"Cognee could not be reached: {outbound.describe(error)}.") from None
            raise OutcomeUnknown(f"Cognee gave no answer: {outbound.describe(error)}.") from None
        if response.status == 401:
            raise CredentialRejected("Cognee did not accept the API key (HTTP 401).")
        if response.status >= 500:
            raise OutcomeUnknown(f"Cognee answered with HTTP {response.status}.")
        return Reply(response.status, struck(text, self._secrets))
