"""An agent behind the HTTP adapter that keeps what it was sent, and answers as a test tells it to."""

import asyncio
import json

import httpx
from starlette.responses import JSONResponse, Response

from tests.harness.agent import Result, messages_in
from tests.standins.serving import StandIn


class HttpAgent(StandIn):
    """`answer` takes the adapter JSON and returns JSON or a response. While `is_holding`, nothing is answered."""

    def __init__(self, answer=lambda job: {"output": f"Heard: {job['input']}"}):
        super().__init__()
        self.url, self.answer = self.origin, answer
        self.jobs, self.headers = [], []
        self.answered = self.at_work = self.most_at_once = 0

    async def respond(self, request):
        job = json.loads(await request.body())
        self.headers.append(request.headers)
        self.jobs.append(job)
        self.at_work += 1
        self.most_at_once = max(self.most_at_once, self.at_work)
        try:
            answer = await asyncio.to_thread(self.answer, job)
            self.answered += 1
            while self.is_holding and not await request.is_disconnected():  # noqa: ASYNC110 - another thread clears it
                await asyncio.sleep(0.01)
        finally:
            self.at_work -= 1
        return answer if isinstance(answer, Response) else JSONResponse(answer)


def mcp_post(job, method, params=None):
    """A request to the gateway with the run's own token."""
    message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params or {}}
    headers = {"Authorization": f"Bearer {job['mcp']['token']}"}
    return httpx.post(job["mcp"]["url"], json=message, headers=headers, timeout=60, verify=False)


def call_tool(job, name, /, **arguments):
    return Result(messages_in(mcp_post(job, "tools/call", {"name": name, "arguments": arguments}))[-1]["result"])
