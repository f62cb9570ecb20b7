"""A revocation that has returned binds the next call, in every process."""

import pytest

from tests.harness.scene import Scene

REVOCATIONS = {
    "action off": lambda scene: scene.connection.set("get_note", "off"),
    "access withdrawn": lambda scene: scene.connection.change(agents=[]),
    "connection paused": lambda scene: scene.connection.change(paused=True),
    "connection removed": lambda scene: scene.admin.delete(scene.connection.path),
    "token revoked": lambda scene: scene.admin.delete(f"/agents/{scene.agent.id}/tokens/{scene.agent.token_id}"),
    "agent stopped": lambda scene: scene.admin.patch(f"/agents/{scene.agent.id}", {"stopped": True}),
    "agent removed": lambda scene: scene.admin.delete(f"/agents/{scene.agent.id}"),
}


def assert_binds_the_next_call(scene, upstream, revoke):
    scene.agent.call(scene.get)
    revoke(scene)
    reply = scene.agent.post("tools/call", {"name": scene.get})
    assert "error" in reply.json()
    assert len(upstream.calls) == 1


@pytest.mark.parametrize("revocation", REVOCATIONS)
def test_it_binds_the_next_call(embedded_scene, upstream, revocation):
    assert_binds_the_next_call(embedded_scene, upstream, REVOCATIONS[revocation])


@pytest.mark.parametrize("revocation", REVOCATIONS)
def test_it_binds_another_process(production, second_web_url, upstream, revocation):
    scene = Scene(production, upstream)
    scene.agent.mcp_url = f"{second_web_url}/mcp"
    assert_binds_the_next_call(scene, upstream, REVOCATIONS[revocation])


def test_revoking_a_token_cancels_its_requests(scene):
    call_id = scene.ask()
    REVOCATIONS["token revoked"](scene)
    assert scene.admin.get(f"/calls/{call_id}")["status"] == "cancelled"


def test_a_role_changed_from_the_command_line_binds_the_running_server(embedded, upstream):
    agent = embedded.add_agent(api=embedded.api("operator", "demoted"))
    tool = embedded.connect(upstream.url, agent).tool("get_note")
    agent.call(tool)
    embedded.command("api_token", "demoted", "--role", "viewer", check=True)
    assert "may not use agents" in agent.refusal_of(tool)["message"]
