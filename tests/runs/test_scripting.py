"""The REST API as scripts use it: with nulls, with no body, and sending back what it gave."""

import pytest

from tests.harness.runs import add_http_agent, ended


@pytest.fixture
def paths(home, remote, upstream):
    agent = add_http_agent(home, remote, url=f"{remote.url}?key=1", headers={"X-Secret": "kept-0123456789"})
    notes = home.connect(upstream.url, agent, agentInstructions={"text": "Read the notes first."})
    rule = home.admin.post(f"{notes.path}/rules", {"action": "add_note", "permission": "off", "agentId": agent.id})
    builtin = home.admin.post("/connections", {"connector": "builtin", "agents": []})
    channel = home.admin.post("/channels", {"url": remote.url, "kind": "webhook", "secret": "s" * 32, "isPaused": True})
    yield [
        "/settings",
        f"/agents/{agent.id}",
        notes.path,
        f"/connections/{builtin['id']}",
        f"{notes.path}/actions/get_note",
        f"{notes.path}/approvers",
        f"{notes.path}/rules/{rule['id']}",
        f"/channels/{channel['id']}",
        f"/people/{home.admin.get('/me')['id']}",
    ]
    home.admin.delete(f"/channels/{channel['id']}")


def test_sending_back_what_get_gave_changes_nothing(home, paths):
    for path in paths:
        shown = home.admin.get(path)
        assert home.admin.patch(path, shown) == shown == home.admin.get(path)


def test_a_change_among_the_rest_is_made_but_a_read_only_field_alone_is_refused(home, remote):
    path = f"/agents/{add_http_agent(home, remote).id}"
    assert home.admin.patch(path, home.admin.get(path) | {"role": "Reviewer"})["role"] == "Reviewer"
    assert home.admin.http.patch(path, json={"slug": "another"}).status_code == 422


def test_null_is_the_same_as_leaving_a_field_out(home, remote):
    agent = add_http_agent(home, remote)
    body = {"agentId": agent.id, "input": "Hello", "mode": None, "threadId": None}
    run = ended(home.admin, home.admin.post("/runs", body | {"workItem": {"key": "OPS-1", "title": None}}))
    assert (run["status"], run["mode"], run["workItem"]) == ("succeeded", "chat", {"key": "OPS-1", "title": ""})


@pytest.mark.parametrize("content", [b"", b"null", b"{}", b'{"person": null, "name": null}'])
def test_a_body_with_nothing_to_say_can_take_any_form(home, remote, content):
    agent = add_http_agent(home, remote)
    assert home.admin.http.post(f"/agents/{agent.id}/tokens", content=content).json()["person"] == "admin"
