"""The install's limit on a reply is 500,000 bytes."""

import asyncio
import gzip
import json

import pytest
from starlette.responses import Response, StreamingResponse

from tests.harness.runs import add_model_agent, finish
from tests.standins.openai_server import OpenAiServer, say


async def endless_line():
    yield b"data: "
    while True:
        yield b"x" * 50_000
        await asyncio.sleep(0.01)


def run_against(home, step):
    with OpenAiServer(step) as model:
        return finish(home.admin, add_model_agent(home, model, timeoutSeconds=20))


@pytest.mark.parametrize(
    ("status", "media_type"), [(200, "text/event-stream"), (200, "application/json"), (400, "application/json")]
)
def test_a_body_that_never_ends_is_cut_off_at_the_limit(home, status, media_type):
    run = run_against(home, StreamingResponse(endless_line(), status, media_type=media_type))
    assert run["detail"] == "The agent's reply is larger than the limit of 500,000 bytes."


def test_a_compressed_body_is_not_unpacked(home):
    packed = gzip.compress(json.dumps({"choices": [{"message": say("Hello.")}]}).encode())
    run = run_against(home, Response(packed, media_type="application/json", headers={"Content-Encoding": "gzip"}))
    assert "did not send a whole chat completion" in run["detail"]


def test_the_wrapping_around_each_chunk_does_not_count(home):
    chunk = {"padding": "x" * 20_000, "choices": [{"delta": {"content": "a"}, "finish_reason": "stop"}]}
    run = run_against(home, Response(f"data: {json.dumps(chunk)}\n\n" * 50, media_type="text/event-stream"))
    assert run["output"] == "a" * 50
