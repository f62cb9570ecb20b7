from types import SimpleNamespace

import pytest

from tests.harness.storage import query
from tests.harness.tool_server import ToolServer
from tests.harness.waiting import eventually


@pytest.fixture
def scene(install):
    """A stateful server that takes any key, an agent of the admin's and one of the operator's."""
    operator = install.api("operator")
    agents = install.add_agent(holdSeconds=0), install.add_agent(api=operator, holdSeconds=0)
    with ToolServer(stateful=True) as server:
        connection = install.connect(server.url, *agents, apiKey="key-of-admin")
        yield SimpleNamespace(
            server=server,
            connection=connection,
            operator=operator,
            mine=agents[0],
            theirs=agents[1],
            read=connection.tool("get_note"),
            grants=f"{connection.path}/grants",
        )


@pytest.fixture
def personal(scene):
    scene.connection.change(credentialFor="personal", apiKey="key-of-admin")
    scene.grant = scene.operator.post(scene.grants, {"apiKey": " Bearer key-of-operator\n"})
    return scene


def sent_calls(server):
    return [
        (sent["authorization"], sent["mcp-session-id"]) for method, sent in server.requests if method == "tools/call"
    ]


def test_a_credential_shared_with_chosen_people_serves_only_their_agents(scene):
    assert scene.connection.change(credentialFor=["Admin "])["credentialFor"] == ["admin"]
    assert scene.read not in scene.theirs.tools()
    assert "is not shared with operator. An admin must share it" in scene.theirs.refusal_of(scene.read)["message"]
    scene.mine.call(scene.read)

    scene.connection.change(credentialFor="everyone")
    scene.theirs.call(scene.read)
    assert len(scene.server.calls) == 2


def test_each_persons_calls_use_their_own_key_and_session(personal):
    for agent in (personal.mine, personal.theirs) * 2:
        agent.call(personal.read)
    mine, theirs, *again = sent_calls(personal.server)
    assert (mine[0], theirs[0]) == ("Bearer key-of-admin", "Bearer key-of-operator")
    assert mine[1] != theirs[1]
    assert again == [mine, theirs]


def test_an_approved_call_uses_the_askers_key_and_not_the_approvers(install, personal):
    request = personal.theirs.call(personal.connection.tool("delete_note"))
    install.admin.approve(request.call_id)
    install.admin.settled(request.call_id)
    assert [key for key, _ in sent_calls(personal.server)] == ["Bearer key-of-operator"]


def test_revoking_stops_the_next_call_and_an_open_request_and_gives_the_session_back(install, personal):
    personal.theirs.call(personal.read)
    request = personal.theirs.call(personal.connection.tool("delete_note"))
    personal.operator.delete(f"{personal.grants}/{personal.grant['id']}")

    assert "operator must connect one in Doorkeep" in personal.theirs.refusal_of(personal.read)["message"]
    install.admin.approve(request.call_id)
    assert install.admin.settled(request.call_id)["status"] == "denied"
    assert len(personal.server.calls) == 1
    eventually(lambda: not personal.server.sessions)


def test_people_see_and_change_only_their_own_credential(install, personal, operator):
    mine, theirs = install.admin.items(personal.grants)
    assert personal.operator.items(personal.grants) == [theirs]
    assert personal.operator.http.delete(f"{personal.grants}/{mine['id']}").status_code == 404
    assert operator.post(f"/connectors/{personal.connection.id}/credentials/{mine['id']}/revoke/").status_code == 403
    assert personal.operator.http.post(personal.grants, json={"person": "admin", "apiKey": "x"}).status_code == 403


def test_only_an_admin_changes_the_shared_credential(scene, operator):
    (shared,) = scene.operator.items(scene.grants)
    assert scene.operator.http.post(scene.grants, json={"apiKey": "another"}).status_code == 403
    assert scene.operator.http.delete(f"{scene.grants}/{shared['id']}").status_code == 403
    assert operator.post(f"/connectors/{scene.connection.id}/credentials/", api_key="another").status_code == 403


def test_a_personal_key_never_becomes_the_shared_one(install, personal):
    assert personal.connection.change(credentialFor="everyone")["status"] == "not_connected"
    assert install.admin.items(personal.grants) == []
    assert "An admin must connect it" in personal.mine.refusal_of(personal.read)["message"]


def test_nobodys_key_follows_a_changed_host(install, personal, upstream):
    personal.connection.change(url=upstream.url, apiKey="new-key-of-admin")
    assert [grant["person"] for grant in install.admin.items(personal.grants)] == ["admin"]
    assert personal.read not in personal.theirs.tools()


def test_a_new_key_is_proved_first_and_then_serves_open_requests(install, scene):
    scene.connection.change(credentialFor=["admin"])
    request = scene.mine.call(scene.connection.tool("delete_note"))
    scene.server.key = "rotated-key"
    assert install.admin.http.post(scene.grants, json={"apiKey": "mistyped"}).status_code == 400
    install.admin.post(scene.grants, {"apiKey": "rotated-key"})

    install.admin.approve(request.call_id)
    assert install.admin.settled(request.call_id)["status"] == "succeeded"
    assert install.admin.get(scene.connection.path)["credentialFor"] == ["admin"]


def test_pausing_hides_the_tools_until_it_is_resumed(scene):
    assert scene.connection.change(paused=True)["status"] == "paused"
    assert "is paused" in scene.mine.refusal_of(scene.read)["message"]
    scene.connection.change(paused=False)
    assert scene.read in scene.mine.tools()


def test_removing_destroys_the_credentials_and_keeps_the_records(install, personal):
    personal.theirs.call(personal.read)
    install.admin.delete(personal.connection.path)
    assert query(install, f"SELECT id FROM connectors_grant WHERE connection_id = '{personal.connection.id}'") == []
    assert [call["status"] for call in install.admin.calls_of(personal.theirs)] == ["succeeded"]


def test_the_api_lists_every_connector_and_says_which_are_available(embedded):
    is_on = embedded.admin.get("/settings")["memoryConnectors"]
    listed = {connector["key"]: connector["available"] for connector in embedded.admin.items("/connectors")}
    experimental = dict.fromkeys(("honcho", "mem0", "zep", "supermemory", "cognee"), is_on)
    assert listed == experimental | {"builtin": True, "custom": True}
