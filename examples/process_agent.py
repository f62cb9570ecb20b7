"""An agent for the process adapter, with no model and no dependency.

It takes a message such as `notes_get_note {"text": "hello"}` as a call, and otherwise lists its tools.
On the agent's Adapter tab, enter the command `python3 /path/to/process_agent.py`.
"""

import json
import os
import sys
from urllib.request import Request, urlopen


def ask_doorkeep(method: str, **params: object) -> dict:
    message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
    headers = {"Authorization": f"Bearer {os.environ['DOORKEEP_MCP_TOKEN']}", "Content-Type": "application/json"}
    with urlopen(Request(os.environ["DOORKEEP_MCP_URL"], json.dumps(message).encode(), headers)) as response:
        reply = json.load(response)
    if "error" in reply:
        raise ValueError(reply["error"]["message"])
    return reply["result"]


def text_of(result: dict) -> str:
    return "\n".join(block.get("text", "") for block in result["content"])


def answer(job: dict) -> str:
    if job["context"]["trigger"] == "follow_up":
        outcomes = job["context"]["outcomes"]
        return "\n".join(f"{each['action']} {each['status']}: {text_of(each['result'])}" for each in outcomes)
    tools = [tool["name"] for tool in ask_doorkeep("tools/list")["tools"]]
    name, _, arguments = job["input"].partition(" ")
    if name not in tools:
        return f"Name a tool, then its arguments as JSON. I have: {', '.join(tools)}"
    try:
        return text_of(ask_doorkeep("tools/call", name=name, arguments=json.loads(arguments or "{}")))
    except ValueError as error:
        return f"That is not a call that I can make: {error}"


print(json.dumps({"output": answer(json.load(sys.stdin.buffer))}))
