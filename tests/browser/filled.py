"""An install with something on every page, and the addresses of those pages."""

from base64 import b64encode
from contextlib import contextmanager
from http.server import ThreadingHTTPServer
from os import urandom
from threading import Thread

from doorkeep.demo import agent as scripted
from tests.harness.waiting import eventually

ALWAYS_THERE = {
    "home": "/",
    "inbox": "/admin/",
    "chats": "/chat/",
    "agents": "/agents/",
    "add agent": "/agents/add/",
    "connectors": "/connectors/",
    "connect builtin": "/connectors/add/builtin/",
    "connect custom": "/connectors/add/custom/",
    "import": "/connectors/add/custom/import/",
    "memory": "/memory/",
    "notes": "/memory/notes/",
    "activity": "/activity/",
    "audit": "/audit/",
    "account": "/settings/account/",
    "people": "/settings/people/",
    "invite": "/settings/people/invite/",
    "add service account": "/settings/people/add-service-account/",
    "memory settings": "/settings/memory/",
    "notifications": "/settings/notifications/",
    "add channel": "/settings/notifications/add/",
    "experimental": "/settings/experimental/",
    "not found": "/agents/none/",
}
CHAT = ["Remember: Releases go out on Tuesdays.", "Forget the note about releases"]


@contextmanager
def scripted_agent():
    with ThreadingHTTPServer(("127.0.0.1", 0), scripted.Handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def fill(doorkeep, honcho, agent_url):
    """Returns each kind of page's address, by name."""
    admin = doorkeep.admin
    admin.patch("/settings", {"memoryConnectors": True, "memory": {"provider": "builtin"}})
    approver = admin.post("/people", {"username": "approver", "role": "approver"})
    admin.post("/service-accounts", {"username": "nightly-jobs"})
    webhook = {"kind": "webhook", "url": agent_url, "secret": b64encode(urandom(32)).decode(), "isPaused": True}
    channel = admin.post("/channels", {"name": "On call", "team": True} | webhook)

    adapter = {"type": "http", "url": agent_url}
    assistant = doorkeep.add_agent("Release assistant", role="Keeps the release notes", holdSeconds=0, adapter=adapter)
    researcher = doorkeep.add_agent("Researcher", role="Finds and summarises sources", holdSeconds=0)
    builtin = admin.post("/connections", {"connector": "builtin", "agents": "all"})
    memory = doorkeep.connect(
        honcho.mcp_url,
        assistant,
        researcher,
        connector="honcho",
        apiKey=honcho.admin_key,
        config={"workspaceId": "team"},
    )
    drafts = {"argument": "session_id", "operator": "equals", "value": "scratch"}
    rule = admin.post(
        f"{memory.path}/rules", {"action": "delete_session", "permission": "allowed", "conditions": [drafts]}
    )

    runs = _chat(admin, assistant)
    decided, waiting = _research(admin, researcher)
    action = doorkeep.python("from connectors.models import Action; print(Action.objects.get(name='search').pk)")
    agent, connection = f"/agents/{assistant.id}", f"/connectors/{memory.id}"
    return ALWAYS_THERE | {
        "connect honcho": "/connectors/add/honcho/",
        "decided call": f"/admin/approvals/call/{decided}/",
        "waiting call": f"/admin/approvals/call/{waiting}/",
        "thread": f"/chat/{runs[0]['threadId']}/",
        "run that recalled nothing": f"/runs/{runs[0]['id']}/",
        "run that asked": f"/runs/{runs[-1]['id']}/",
        "agent connect": f"{agent}/",
        **{
            f"agent {tab}": f"{agent}/{tab}/"
            for tab in ("chat", "instructions", "runs", "adapter", "memory", "settings")
        },
        "permissions": f"{connection}/",
        **{f"connection {tab}": f"{connection}/{tab}/" for tab in ("credentials", "approvers", "settings")},
        "built-in memory": f"/connectors/{builtin['id']}/",
        "connection notes": f"/memory/notes/{builtin['id']}/",
        "action": f"{connection}/actions/{action}/",
        "rule": f"{connection}/rules/{rule['id']}/",
        "person": f"/settings/people/{approver['id']}/",
        "channel": f"/settings/notifications/{channel['id']}/",
    }


def _chat(admin, agent):
    runs, chat = [], {"agentId": agent.id, "mode": "chat"}
    for message in CHAT:
        runs.append(admin.post("/runs", chat | {"input": message}))
        chat["threadId"] = runs[-1]["threadId"]
        eventually(lambda: admin.get(f"/runs/{runs[-1]['id']}")["finishedAt"])
    return runs


def _research(admin, agent):
    for session in ("pricing-draft", "vendor-review", "onboarding-survey"):
        agent.call("honcho_create_session", session_id=session)
    approved = agent.call("honcho_delete_session", session_id="pricing-draft").call_id
    admin.approve(approved)
    admin.settled(approved)
    admin.deny(agent.call("honcho_delete_session", session_id="onboarding-survey").call_id, reason="Still in use.")
    agent.call("honcho_search", query="vendor review")
    agent.call("honcho_list_sessions")
    return approved, agent.call("honcho_delete_session", session_id="vendor-review").call_id
