"""A bank's tools, an agent that uses them and the people who decide."""

from functools import cached_property

from tests.harness.tool_server import tool

PAYMENT = {
    "type": "object",
    "properties": {
        "amount": {"type": "number"},
        "to": {"type": "string"},
        "urgent": {"type": "boolean"},
        "memo": {"type": "object", "properties": {"project": {"type": "string"}}},
        "tags": {"type": "array"},
    },
}


def bank_tools():
    return [tool("send_payment", inputSchema=PAYMENT), tool("get_note"), tool("add_note"), tool("delete_note")]


class Desk:
    """An agent of the admin's that isn't held, on a server where everything but get_note asks."""

    def __init__(self, install, upstream):
        self.install, self.upstream, self.admin = install, upstream, install.admin
        self.agent = install.add_agent(holdSeconds=0)
        self.connection = install.connect(upstream.url, self.agent)
        self.inbox = f"/admin/approvals/call/?connection={self.connection.id}"

    @cached_property
    def approver(self):
        return self.install.api("approver")

    @cached_property
    def operator(self):
        return self.install.api("operator")

    def another_agent(self, name="Another", **options):
        agent = self.install.add_agent(name, holdSeconds=0, **options)
        self.connection.change(agents=[self.agent.id, agent.id])
        return agent

    def call(self, action="send_payment", agent=None, **arguments):
        return (agent or self.agent).call(self.connection.tool(action), **arguments)

    def ask(self, action="send_payment", agent=None, **arguments):
        answer = self.call(action, agent, **arguments)
        assert answer.status == "pending"
        return answer.call_id

    def way_of(self, action="send_payment", agent=None, **arguments):
        """What becomes of a call: allowed, ask or off."""
        params = {"name": self.connection.tool(action), "arguments": arguments}
        reply = (agent or self.agent).request("tools/call", params)
        if "error" in reply:
            return "off"
        assert not reply["result"].get("isError"), reply
        return "ask" if "doorkeep/call" in reply["result"].get("_meta", {}) else "allowed"

    def add_rule(self, permission, *conditions, action="send_payment", **fields):
        written = [dict(zip(("argument", "operator", "value"), condition, strict=True)) for condition in conditions]
        body = {"action": action, "permission": permission, "conditions": written, **fields}
        return self.admin.post(f"{self.connection.path}/rules", body)

    def rules(self):
        return self.admin.items(f"{self.connection.path}/rules")

    def decide_by(self, **panel):
        return self.admin.patch(f"{self.connection.path}/approvers", panel)

    def record(self, call_id):
        return self.admin.get(f"/calls/{call_id}")

    @property
    def sent(self):
        return [arguments for _, arguments in self.upstream.calls]


def refusal(api, call_id, verb="approve", **body):
    reply = api.http.post(f"/approvals/{call_id}/{verb}", json=body)
    return reply.status_code, reply.json().get("detail")
