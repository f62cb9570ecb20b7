"""Credentials are encrypted at rest, never returned or logged, and don't follow a changed host. Tokens are hashed."""

import json
import secrets

import pytest
from starlette.responses import RedirectResponse

from tests.harness.api import Api
from tests.harness.scene import Scene
from tests.harness.storage import stored_bytes
from tests.harness.tool_server import ToolServer


@pytest.fixture
def upstream():
    with ToolServer(key=f"key-{secrets.token_hex(12)}") as server:
        yield server


def test_no_key_or_token_is_stored_returned_or_logged(scene, upstream):
    upstream.answers["add_note"] = {"content": [{"type": "text", "text": f"Bad key {upstream.key}"}], "isError": True}
    answer = scene.agent.call(scene.add)
    assert answer.text == "Bad key [REDACTED]"

    paths = ["/connections", scene.connection.path, f"/agents/{scene.agent.id}/tokens", "/calls"]
    replies = json.dumps([scene.agent.tools(), *map(scene.admin.get, paths)])
    everything = replies + scene.install.log + stored_bytes(scene.install).decode("latin-1")
    assert scene.connection.id in everything
    for secret in (upstream.key, scene.agent.token, scene.admin.token):
        assert secret not in everything


def test_a_key_in_the_url_is_as_secret(embedded):
    with ToolServer() as server:
        connection = embedded.connect(f"{server.url}?key=url-key-0123456789")
    assert "url-key" not in json.dumps(embedded.admin.get(connection.path))
    assert b"url-key" not in stored_bytes(embedded)


def test_the_agents_token_is_not_passed_upstream(embedded_scene, upstream):
    embedded_scene.agent.call(embedded_scene.get)
    assert {headers["authorization"] for _, headers in upstream.requests} == {f"Bearer {upstream.key}"}


def test_a_saved_key_does_not_follow_a_changed_host(scene):
    with ToolServer() as elsewhere:
        refusal = scene.admin.http.patch(scene.connection.path, json={"url": elsewhere.url})
        assert refusal.status_code == 400
        assert "enter the key again" in refusal.json()["detail"]
        scene.connection.change(url=elsewhere.url, headers={"X-Team": "blue"})
        scene.agent.call(scene.get)
        assert elsewhere.calls
        assert not any("authorization" in headers for _, headers in elsewhere.requests)


def test_a_key_does_not_follow_a_redirect_to_another_origin(embedded, upstream):
    scene = Scene(embedded, upstream)
    with ToolServer() as elsewhere:
        upstream.answers["get_note"] = RedirectResponse(elsewhere.url, 307)
        assert "redirects to another host" in scene.agent.call(scene.get).text
        assert elsewhere.requests == []


def test_an_agents_token_decides_and_configures_nothing(scene):
    call_id = scene.ask()
    as_agent = Api(scene.install.url, scene.agent.token).http
    assert as_agent.post(f"/approvals/{call_id}/approve").status_code == 401
    assert (
        as_agent.patch(f"{scene.connection.path}/actions/delete_note", json={"permission": "allowed"}).status_code
        == 401
    )
    assert scene.statuses() == ["pending"]


def test_a_persons_token_calls_no_tools(embedded_scene):
    as_person = {"Authorization": f"Bearer {embedded_scene.admin.token}"}
    assert embedded_scene.agent.post("tools/list", headers=as_person).status_code == 401
