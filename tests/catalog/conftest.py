import pytest

from tests.harness.agent import Agent


class Memory:
    """A new built-in connection, and an agent that uses it for the admin."""

    def __init__(self, install, connection=None, agent=None, **fields):
        self.install = install
        self.agent = agent or install.add_agent(holdSeconds=0)
        self.connection = connection or install.connect(None, self.agent, connector="builtin", **fields)

    def used_by(self, api, **body):
        """The same agent and connection, for the person behind `api`."""
        issued = api.post(f"/agents/{self.agent.id}/tokens", body)
        agent = Agent(self.install.url, {"id": self.agent.id, "slug": self.agent.slug}, issued)
        return Memory(self.install, self.connection, agent)

    def call(self, name, **arguments):
        return self.agent.call(self.connection.tool(name), **arguments)

    def remember(self, text):
        return self.call("remember", text=text)["structuredContent"]["id"]

    def search(self, query):
        return _texts(self.call("search_memories", query=query))

    def listed(self):
        return _texts(self.call("list_memories"))


def _texts(result):
    return [note["text"] for note in result["structuredContent"]["memories"]]


@pytest.fixture
def new_memory():
    return Memory
