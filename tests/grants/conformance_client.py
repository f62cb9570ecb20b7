"""The client that the MCP conformance suite runs: a person who connects a real Doorkeep, and an agent that uses it."""

import json
import os
import sys

from tests.harness.agent import Agent
from tests.harness.api import Api, Connection
from tests.harness.visitor import Visitor

MOST_SIGN_INS = 3


def main(server_url):
    given = json.loads(os.environ["DOORKEEP_UNDER_TEST"])
    context = json.loads(os.environ.get("MCP_CONFORMANCE_CONTEXT", "{}"))
    api, visitor = Api(given["url"], given["token"]), Visitor(given["url"], given["cookies"])
    created = api.post("/agents", {"name": "Conformance"})
    agent = Agent(given["url"], created, api.post(f"/agents/{created['id']}/tokens", {}))
    oauth = {"clientId": context.get("client_id"), "clientSecret": context.get("client_secret")}
    body = {"url": server_url, "oauth": oauth, "agents": [agent.id], "startingPermissions": "allow_all"}
    connection = Connection(api, api.post("/connections", {"connector": "custom", **body}))

    # A person signs in again when Doorkeep tells them to.
    for _ in range(MOST_SIGN_INS):
        visitor.read(visitor.start_sign_in(connection.id))
        results = [agent.call(connection.tool(name)) for name in connection.actions()]
        if results and not any(result.get("isError") for result in results):
            return
    sys.exit("No tool could be called.")


if __name__ == "__main__":
    main(sys.argv[1])
