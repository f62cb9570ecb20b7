"""A scripted agent behind the HTTP adapter. No model is involved, but its tool calls are real."""

import json
from http.server import BaseHTTPRequestHandler

import httpx

from connectors.upstream import text_of
from core.errors import Refused
from core.jsontext import JsonObject

HELP = """\
I'm a script, not a model, and I know three commands:

remember <a fact>
recall <some words>
forget <some words>

Forgetting is destructive, so it waits for your approval."""
_DEEDS = {"remember": "save that", "search_memories": "search my notes", "forget": "delete that note"}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        job = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"output": reply_to(job)}).encode())

    def log_message(self, *_: object) -> None:
        pass


def reply_to(job: JsonObject) -> str:
    if outcomes := job["context"].get("outcomes"):
        return " ".join(_report(each["action"], each["status"], text_of(each["result"])) for each in outcomes)
    command, _, words = job["input"].strip().partition(" ")
    try:
        match command.lower().rstrip(":"), bool(words):
            case "remember", True:
                return _report("remember", *_call(job, "remember", text=words))
            case "recall", True:
                return _report("search_memories", *_call(job, "search_memories", query=words))
            case "forget", True:
                return _forget(job, words)
    except Refused as refusal:
        return f"Doorkeep did not let me. {refusal}"
    return HELP


def _forget(job: JsonObject, words: str) -> str:
    status, text = _call(job, "search_memories", query=words)
    if status == "succeeded" and (notes := _notes_in(text)):
        return _report("forget", *_call(job, "forget", id=notes[0]["id"]))
    return _report("search_memories", status, text)


def _report(action: str, status: str, text: str) -> str:
    """Any of the three can wait for a person, since the visitor may change the permissions."""
    if status in ("pending", "queued", "running"):
        return f"I asked to {_DEEDS[action]}. Decide here or in the inbox, and I'll tell you how it went."
    if status != "succeeded":
        result = "The note is still there" if action == "forget" else f"I could not {_DEEDS[action]}"
        return f"{result}: my request ended as {status}."
    if action == "search_memories":
        return "\n".join(note["text"] for note in _notes_in(text)) or "I have no note about that."
    return "I saved that." if action == "remember" else "The note is deleted."


def _notes_in(text: str) -> list[JsonObject]:
    """A sentence about an approver's edit may stand beside the JSON."""
    return next(json.loads(line)["memories"] for line in text.split("\n") if line.startswith("{"))


def _call(job: JsonObject, action: str, **arguments: str) -> tuple[str, str]:
    """The call's status, and the text of its result."""
    params = {"name": f"memory_{action}", "arguments": arguments}
    request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
    headers = {"Authorization": f"Bearer {job['mcp']['token']}"}
    reply = httpx.post(job["mcp"]["url"], json=request, headers=headers, timeout=None, trust_env=False).json()
    if "error" in reply:
        raise Refused(reply["error"]["message"])
    result = reply["result"]
    status = result.get("_meta", {}).get("doorkeep/call", {}).get("status")
    return status or ("failed" if result.get("isError") else "succeeded"), text_of(result)
