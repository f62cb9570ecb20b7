import pytest

from tests.harness.storage import policy_version
from tests.harness.tool_server import ToolServer, tool
from tests.harness.visitor import Visitor
from tests.harness.waiting import eventually


@pytest.fixture(scope="module")
def watchful(new_install):
    with new_install(DOORKEEP_HEALTH_SECONDS=0.15) as install:
        yield install


@pytest.fixture
def connect(watchful):
    """Each test's connections are removed, so that their checks don't disturb the next."""
    yield watchful.connect
    for connection in watchful.admin.items("/connections"):
        watchful.admin.delete(f"/connections/{connection['id']}")


def becomes(connection, status, api=None):
    eventually(lambda: (api or connection.api).get(connection.path)["status"] == status)
    return connection.api.get(connection.path)


def after_checks(connection, count=3):
    times = set()
    eventually(lambda: times.add(connection.api.get(connection.path)["checkedAt"]) or len(times) > count)


def test_a_check_that_finds_nothing_new_leaves_the_policy_version_alone(watchful, connect, upstream):
    connection = connect(upstream.url)
    before = policy_version(watchful)
    after_checks(connection)
    assert policy_version(watchful) == before


def test_a_new_tool_is_found_without_anyone_asking_and_waits_for_review(connect, upstream):
    connection = connect(upstream.url)
    upstream.tools.append(tool("get_more"))
    assert eventually(lambda: connection.actions().get("get_more"))["permission"] == "off"


def test_a_server_that_is_down_keeps_its_tools_and_recovers_by_itself(watchful, connect):
    agent, server = watchful.add_agent(), ToolServer()
    with server:
        connection = connect(server.url, agent)
    before = policy_version(watchful)
    assert "The server" in becomes(connection, "failing")["lastError"]
    assert connection.tool("get_note") in agent.tools()
    with server:
        assert becomes(connection, "connected")["lastError"] is None
    assert policy_version(watchful) == before


def test_a_rejected_key_expires_once_and_works_again_when_the_server_takes_it(watchful, connect, upstream):
    agent = watchful.add_agent()
    connection = connect(upstream.url, agent, apiKey="first-key")
    upstream.key = "second-key"
    assert "did not accept the credential" in becomes(connection, "expired")["lastError"]
    assert "An admin must reconnect it" in agent.refusal_of(connection.tool("get_note"))["message"]
    before = policy_version(watchful)
    after_checks(connection)
    assert policy_version(watchful) == before

    upstream.key = "first-key"
    becomes(connection, "connected")
    assert not agent.call(connection.tool("get_note")).get("isError")


def test_a_paused_connection_is_not_checked(connect, upstream):
    with ToolServer() as quiet:
        connect(quiet.url, paused=True)
        asked = len(quiet.requests)
        after_checks(connect(upstream.url))
        assert len(quiet.requests) == asked


@pytest.mark.slow
def test_one_persons_rejected_key_shows_reconnect_to_them_alone(watchful, connect, upstream):
    connection, operator = connect(upstream.url, apiKey="old-key", credentialFor="personal"), watchful.api("operator")
    operator.post(f"{connection.path}/grants", {"apiKey": "good-key"})
    upstream.key = "good-key"
    assert becomes(connection, "expired")["lastError"] is None
    assert operator.get(connection.path)["status"] == "connected"
    assert "Reconnect" in Visitor.signed_in(watchful, "admin").read("/connectors/")
    assert "Reconnect" not in Visitor.signed_in(watchful, "operator").read("/connectors/")


@pytest.mark.slow
def test_a_worker_checks_connections_in_production(own_install, upstream):
    connection = own_install("production", DOORKEEP_HEALTH_SECONDS=0.15).connect(upstream.url, apiKey="first-key")
    upstream.key = "second-key"
    becomes(connection, "expired")
    connection.change(apiKey="second-key")
    upstream.tools.append(tool("get_more"))
    eventually(lambda: "get_more" in connection.actions())
