from pathlib import Path

import pytest

from tests.harness.waiting import eventually

EXAMPLES = Path(__file__).parents[2] / "examples"
# Variables that the server has, and that must reach neither a model's endpoint nor a child process.
SERVER_SECRETS = {
    "OPENAI_API_KEY": "ambient-key",
    "OPENAI_ORG_ID": "ambient-organisation",
    "OPENAI_CUSTOM_HEADERS": "X-Team: ambient-header",
}


@pytest.fixture(scope="package")
def home(new_install):
    """An install that allows commands and memory connectors, and has small limits."""
    limits = {"DOORKEEP_MAX_REPLY_BYTES": 500_000, "DOORKEEP_MAX_MODEL_STEPS": 4, "DOORKEEP_MAX_QUEUED_PER_AGENT": 3}
    with new_install(DOORKEEP_ALLOW_COMMANDS=1, **limits, **SERVER_SECRETS) as install:
        install.admin.patch("/settings", {"memoryConnectors": True})
        yield install


def add_http_agent(install, remote, name="Runner", **adapter):
    return install.add_agent(name, holdSeconds=0, adapter={"type": "http", "url": remote.url, **adapter})


def start(api, agent, text="Hello", **fields):
    return api.post("/runs", {"agentId": agent.id, "input": text, "mode": "chat", **fields})


def ended(api, run):
    return eventually(lambda: (now := api.get(f"/runs/{run['id']}"))["finishedAt"] and now)


def finish(api, agent, text="Hello", **fields):
    return ended(api, start(api, agent, text, **fields))


def component(job, name):
    return next((each["text"] for each in job["components"] if each["name"] == name), None)


def follow_up_in(api, thread_id):
    """The thread's first follow-up, once it has ended."""
    found = eventually(lambda: [run for run in api.items("/runs", threadId=thread_id) if run["trigger"] == "follow_up"])
    return ended(api, found[-1])


def add_model_agent(install, model, name="Assistant", **adapter):
    settings = {"type": "model", "url": model.url, "model": "small", "apiKey": model.key, **adapter}
    return install.add_agent(name, holdSeconds=0, adapter=settings)
