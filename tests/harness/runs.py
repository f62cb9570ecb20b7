"""Agents with an adapter, and their runs."""

from tests.harness.waiting import eventually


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
