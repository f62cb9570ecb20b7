"""An install whose memory is a new workspace, and an agent to chat with."""

import uuid

from connectors.catalog.honcho import peer_for_person
from tests.harness.api import Api
from tests.harness.runs import add_http_agent, component, finish
from tests.harness.waiting import eventually

# The deadline has tests of its own, and a busy machine must not trip it in the others.
PATIENT = {"DOORKEEP_RECALL_SECONDS": 30}


class Scene:
    def __init__(self, install, honcho, remote):
        self.install, self.admin, self.honcho, self.remote = install, install.admin, honcho, remote
        self.workspace_id = f"team-{uuid.uuid4().hex}"
        self.agent = add_http_agent(install, remote, "Researcher")
        place = {"url": honcho.url, "workspaceId": self.workspace_id, "apiKey": honcho.admin_key}
        self.configure(provider="honcho", maxContextTokens=900, **place)

    def configure(self, **memory):
        return self.admin.patch("/settings", {"memory": memory})["memory"]

    def chat(self, text="Hello", *, api=None, **fields):
        run = finish(api or self.admin, self.agent, text, **fields)
        assert run["status"] == "succeeded", run
        return run

    def say(self, text, *, api=None, **fields):
        """Chat, and wait until it is recorded."""
        run = self.chat(text, api=api, **fields)
        self.event(run, "memory_recorded")
        return run

    def recalled(self, prompt="Hello", **fields):
        """What the agent is given for a task, which is never recorded."""
        self.chat(prompt, mode="task", **fields)
        return component(self.remote.jobs[-1], "long_term_memory") or ""

    def events(self, run):
        return {event["type"]: event["data"] for event in self.admin.items(f"/runs/{run['id']}/events")}

    def event(self, run, kind):
        return eventually(lambda: self.events(run).get(kind))

    def forget(self, scope, subject_id="", *, api=None):
        """The report of the first pass."""
        api = api or self.admin
        begun = api.post("/memory/forgettings", {"scope": scope, "id": subject_id, "confirm": True})
        return self.report(begun, lambda report: report["status"] != "working", api=api)

    def report(self, forgetting, condition, *, api=None):
        path = f"/memory/forgettings/{forgetting['id']}"
        return eventually(lambda: condition(report := (api or self.admin).get(path)) and report, seconds=90)

    def peer(self, username="admin"):
        (person,) = (each for each in self.admin.items("/people") if each["username"] == username)
        return peer_for_person(person["id"])

    def outside_agent(self, **token):
        """The API as an agent with a loop of its own."""
        return Api(self.install.url, self.admin.post(f"/agents/{self.agent.id}/tokens", token)["token"])

    @property
    def workspace(self):
        """Inside the stand-in."""
        return self.honcho.store.peek(self.workspace_id)

    @property
    def recorded(self):
        return [message["content"] for message in self.workspace.messages]

    def teach(self, *facts, username="admin", session_id=None):
        peer, workspace = self.peer(username), self.honcho.store.workspace(self.workspace_id)
        workspace.peer(peer)
        return [workspace.conclude(fact, peer, peer, session_id) for fact in facts]

    def requests_to(self, ending):
        return [body for _, path, body in self.honcho.requests if path.endswith(ending)]
