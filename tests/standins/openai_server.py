"""A scripted OpenAI-compatible server: `POST /v1/chat/completions`, streamed or whole."""

import json
from itertools import count

from starlette.responses import JSONResponse, Response, StreamingResponse

from tests.standins.serving import StandIn

_numbers = count(1)


def say(text):
    return {"role": "assistant", "content": text}


def use(name, /, **arguments):
    call = {"id": f"call_{next(_numbers)}", "type": "function"}
    function = {"name": name, "arguments": json.dumps(arguments)}
    return {"role": "assistant", "content": None, "tool_calls": [call | {"function": function}]}


def refuse(status, message):
    return JSONResponse({"error": {"message": message, "type": "invalid_request_error"}}, status)


class OpenAiServer(StandIn):
    """Each request takes the next step of `script`: a message, a response, or a function from the request to either.

    While `is_holding`, a streamed answer stops short of its last chunk.
    """

    def __init__(self, *script, key=None, can_stream=True):
        super().__init__()
        self.script, self.key, self.can_stream = list(script), key, can_stream
        self.url, self.requests, self.headers = f"{self.origin}/v1", [], []

    async def respond(self, request):
        if request.url.path != "/v1/chat/completions":
            return refuse(404, "Invalid URL")
        body = await request.json()
        self.headers.append(request.headers)
        self.requests.append(body)
        if self.key and request.headers.get("authorization") != f"Bearer {self.key}":
            return refuse(401, f"Incorrect API key provided: {request.headers.get('authorization')}")
        asked = [call["id"] for message in body["messages"] for call in message.get("tool_calls") or ()]
        if asked != [message["tool_call_id"] for message in body["messages"] if message["role"] == "tool"]:
            return refuse(400, "Each tool call must be followed by a tool message with its id.")
        if not self.script:
            return refuse(400, "The script has ended.")

        step = self.script.pop(0)
        message = step if isinstance(step, dict | Response) else step(body)
        if isinstance(message, Response):
            return message
        head = {"id": f"chatcmpl-{next(_numbers)}", "created": 1, "model": body["model"]}
        ending = {"index": 0, "finish_reason": "tool_calls" if "tool_calls" in message else "stop"}
        if body.get("stream") and self.can_stream:
            return StreamingResponse(self._chunks(head, message, ending), media_type="text/event-stream")
        return JSONResponse(head | {"object": "chat.completion", "choices": [ending | {"message": message}]})

    async def _chunks(self, head, message, ending):
        def event(choice):
            return f"data: {json.dumps(head | {'object': 'chat.completion.chunk', 'choices': [choice]})}\n\n"

        for delta in _deltas(message):
            yield event({"index": 0, "delta": delta, "finish_reason": None})
        await self.released()
        yield event(ending | {"delta": {}})
        yield "data: [DONE]\n\n"


def _deltas(message):
    yield {"role": "assistant", "content": ""}
    yield from ({"content": piece} for piece in _pieces(message["content"] or ""))
    for index, call in enumerate(message.get("tool_calls", ())):
        yield {"tool_calls": [call | {"index": index, "function": call["function"] | {"arguments": ""}}]}
        for piece in _pieces(call["function"]["arguments"]):
            yield {"tool_calls": [{"index": index, "function": {"arguments": piece}}]}


def _pieces(text):
    return (text[start : start + 8] for start in range(0, len(text), 8))
