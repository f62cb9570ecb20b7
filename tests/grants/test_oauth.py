from concurrent.futures import ThreadPoolExecutor
from copy import copy
from types import SimpleNamespace

import pytest

from tests.grants.oauth_server import OAuthServer
from tests.harness.programs import free_port
from tests.harness.storage import everything_stored, policy_version
from tests.harness.visitor import Visitor
from tests.harness.waiting import eventually


def signed_in_scene(install, admin, provider):
    agent = install.add_agent(holdSeconds=0)
    connection = install.connect(provider.url, agent, oauth={}, startingPermissions="allow_all")
    admin.sign_in_to(connection, "team")
    return SimpleNamespace(agent=agent, connection=connection, who=connection.tool("who_am_i"))


@pytest.fixture
def scene(install, admin, provider):
    return signed_in_scene(install, admin, provider)


def status_of(connection):
    return connection.api.get(connection.path)["status"]


def test_a_server_that_asks_for_oauth_is_saved_and_lists_its_actions_after_the_sign_in(install, admin, provider):
    agent = install.add_agent()
    connection = install.connect(provider.url, agent)
    saved = install.admin.get(connection.path)
    assert saved["status"] == "not_connected"
    assert saved["oauth"]["signInUrl"] == f"{install.url}/connectors/{connection.id}/credentials/"
    assert "is missing. An admin must connect it" in agent.call("doorkeep_instructions").text

    admin.sign_in_to(connection, "team")

    assert status_of(connection) == "connected"
    assert [connection.actions()[name]["permission"] for name in ("who_am_i", "add_note")] == ["allowed", "ask"]
    assert agent.call(connection.tool("who_am_i")).text == "team"


def test_tokens_are_not_readable_in_results_pages_logs_or_storage(install, admin, provider, scene):
    assert scene.agent.call(scene.connection.tool("get_request_details")).text == "Sent with [REDACTED]"

    seen = admin.read(f"/connectors/{scene.connection.id}/credentials/") + everything_stored(install)
    seen += str(install.admin.get(scene.connection.path)) + str(install.admin.get(f"{scene.connection.path}/grants"))
    hidden = [*provider.access_tokens, *provider.refresh_tokens]
    assert len(hidden) == 2
    assert not [secret for secret in hidden if secret in seen]


def test_a_write_that_meets_a_401_is_sent_once_more_after_a_refresh_that_leaves_policy_alone(install, provider, scene):
    provider.access_tokens.clear()
    assert scene.agent.call(scene.who).text == "team"
    provider.access_tokens.clear()
    before = policy_version(install)

    assert scene.agent.call(scene.connection.tool("add_note"), text="once").text == "saved"

    assert (provider.notes, provider.refreshes) == ([("team", "once")], 2)
    assert policy_version(install) == before


def test_a_token_is_renewed_before_it_runs_out(install, admin, provider):
    provider.lifetime = 1
    scene = signed_in_scene(install, admin, provider)
    eventually(lambda: scene.agent.call(scene.who).text == "team" and provider.refreshes)
    assert provider.rejected_refreshes == 0


def test_a_provider_that_is_down_fails_the_call_and_keeps_the_sign_in(provider, scene):
    provider.access_tokens.clear()
    provider.is_token_endpoint_down = True
    assert "gave no token (server_error)" in scene.agent.call(scene.connection.tool("add_note"), text="a").text
    assert (provider.notes, status_of(scene.connection)) == ([], "connected")

    provider.is_token_endpoint_down = False
    assert scene.agent.call(scene.who).text == "team"


def test_an_expired_sign_in_shows_reconnect_and_the_return_keeps_every_choice(install, admin, provider, scene):
    scene.connection.set("add_note", "off")
    scene.connection.change(agentInstructions={"enabled": True, "text": "Be brief."}, pinnedArguments={"text": "x"})
    choices = install.admin.get(scene.connection.path), scene.connection.actions()
    provider.access_tokens.clear()
    provider.refresh_tokens.clear()

    assert "The sign-in has expired" in scene.agent.call(scene.who).text
    assert status_of(scene.connection) == "expired"
    assert "Reconnect" in admin.read(f"/connectors/{scene.connection.id}/")
    assert "An admin must reconnect it" in scene.agent.refusal_of(scene.who)["message"]

    admin.sign_in_to(scene.connection, "team")
    assert scene.agent.call(scene.who).text == "team"
    after = install.admin.get(scene.connection.path) | {"checkedAt": choices[0]["checkedAt"]}
    assert (after, scene.connection.actions()) == choices


def test_the_return_works_once_and_only_in_the_browser_that_began_it(install, admin, provider):
    connection = install.connect(provider.url, oauth={})
    back = admin.consent(admin.start_sign_in(connection.id), "team")

    assert "not started in this browser" in Visitor.signed_in(install, "admin").read(back)
    assert status_of(connection) == "not_connected"
    assert "You are signed in" in admin.read(back)
    assert "not started in this browser" in admin.read(back)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"iss": "http://127.0.0.1:1"}, "did not come from the server where the sign-in began"),
        ({"error": "access_denied"}, "Access was not given"),
        ({"code": "mistyped"}, "gave no token (invalid_grant)"),
    ],
)
def test_a_bad_return_says_why_and_saves_nothing(install, admin, provider, change, message):
    connection = install.connect(provider.url, oauth={})
    back = admin.consent(admin.start_sign_in(connection.id), "team")
    assert message in admin.read(back.copy_merge_params(change))
    assert (provider.access_tokens, status_of(connection)) == ({}, "not_connected")


def test_a_server_without_registration_takes_a_typed_client_whose_secret_stays_with_its_issuer(
    install, admin, provider
):
    with OAuthServer(registers_clients=False) as closed:
        with pytest.raises(AssertionError, match="enter the client id"):
            install.connect(closed.url, oauth={})
        closed.add_client("doorkeep", "s3cret-of-the-client", f"{install.url}/oauth/callback/")
        connection = install.connect(
            closed.url, oauth={"clientId": " doorkeep\n", "clientSecret": "s3cret-of-the-client"}
        )
        admin.sign_in_to(connection, "team")
    shown = admin.read(f"/connectors/{connection.id}/settings/") + str(install.admin.get(connection.path))
    assert "s3cret" not in shown + everything_stored(install)

    with pytest.raises(AssertionError, match="must enter the client id and secret for that place"):
        connection.change(url=provider.url)


def test_a_changed_url_signs_everyone_out_and_spoils_a_sign_in_under_way(admin, provider, scene):
    back = admin.consent(admin.start_sign_in(scene.connection.id), "team")
    with OAuthServer() as other:
        assert scene.connection.change(url=other.url)["status"] == "not_connected"
    assert "changed while you were signing in" in admin.read(back)
    assert eventually(lambda: provider.revoked) == ["team"]


def test_a_server_without_oauth_is_refused(install, upstream):
    with pytest.raises(AssertionError, match="doesn't say how to sign in with OAuth"):
        install.connect(upstream.url, oauth={})


@pytest.mark.parametrize(("connector", "scope"), [("zep", "graph:read"), ("supermemory", "offline_access")])
def test_with_zep_and_supermemory_each_agent_uses_its_own_persons_account(
    install, admin, operator, provider, connector, scope
):
    agents = [install.add_agent(api=api) for api in (install.admin, install.api("operator"))]
    connection = install.connect(provider.url, *agents, connector=connector)
    assert scope in admin.start_sign_in(connection.id).params["scope"].split()
    admin.sign_in_to(connection, "first")
    who = connection.tool("who_am_i")
    assert "operator must connect one" in agents[1].refusal_of(who)["message"]

    operator.sign_in_to(connection, "second")

    assert [agent.call(who).text for agent in agents] == ["first", "second"]
    assert "long-term memory of the person" in agents[1].call("doorkeep_instructions").text
    with pytest.raises(AssertionError, match="can't be shared"):
        connection.change(credentialFor="everyone")


@pytest.mark.slow
def test_fifty_calls_across_three_processes_rotate_the_token_once(own_install, provider):
    install = own_install("production")
    scene = signed_in_scene(install, Visitor.signed_in(install, "admin"), provider)
    install.serve(port := free_port())
    elsewhere = copy(scene.agent)
    elsewhere.mcp_url = f"http://127.0.0.1:{port}/mcp"
    add = scene.connection.tool("add_note")

    def call(number):
        """Each web process sends its own reads, and the worker sends the writes."""
        agent = (scene.agent, elsewhere)[number % 2]
        return agent.call(add, text=str(number)) if number % 3 == 0 else agent.call(scene.who)

    assert [call(number).text for number in (0, 1, 2)] == ["saved", "team", "team"]
    provider.notes.clear()
    provider.access_tokens.clear()
    provider.refresh_seconds = 1
    with ThreadPoolExecutor(50) as threads:
        assert {result.text for result in threads.map(call, range(50))} == {"saved", "team"}

    assert (provider.refreshes, provider.rejected_refreshes) == (1, 0)
    assert sorted(int(text) for _, text in provider.notes) == list(range(0, 50, 3))
