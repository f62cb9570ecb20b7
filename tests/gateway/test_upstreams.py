"""Upstreams of every kind, and what they send arriving intact."""

import json

import pytest
from starlette.responses import Response

from tests.harness.scene import Scene
from tests.harness.tool_server import ToolServer, tool

EVERY_KIND_OF_CONTENT = {
    "content": [
        {"type": "text", "text": "naïve \u2028 日本語 \x00", "annotations": {"priority": 0.5}},
        {"type": "image", "data": "AAAA", "mimeType": "image/png"},
        {"type": "audio", "data": "AAAA", "mimeType": "audio/wav"},
        {"type": "resource_link", "uri": "file:///a", "name": "a"},
        {"type": "resource", "resource": {"uri": "file:///b", "blob": "AAAA"}},
        {"type": "not invented yet", "payload": [1]},
    ],
    "structuredContent": {"id": 2**80, "ratio": 0.1},
    "unknownField": True,
}


@pytest.mark.parametrize(("stateful", "sse"), [(False, False), (False, True), (True, False), (True, True)])
def test_results_arrive_intact_over_one_session(embedded, stateful, sse):
    with ToolServer(stateful=stateful, sse=sse) as upstream:
        upstream.answers = dict.fromkeys(("get_note", "add_note"), EVERY_KIND_OF_CONTENT)
        scene = Scene(embedded, upstream)
        assert upstream.sessions == set(), "the session that read the tools was given back"
        upstream.requests.clear()
        for name in (scene.get, scene.add, scene.get):
            assert scene.agent.call(name) == EVERY_KIND_OF_CONTENT
        assert [method for method, _ in upstream.requests].count("initialize") == 1


def test_a_definition_without_pins_comes_out_as_it_went_in(doorkeep):
    schema = {
        "type": "object",
        "properties": {"zebra": {"$ref": "#/definitions/Item"}, "ant": {"const": "\x00"}},
        "definitions": {"Item": {"type": "integer", "maximum": 2**70}},
    }
    definition = tool("get_item", inputSchema=schema, annotations={"readOnlyHint": True}, vendorField={"a": 1})
    with ToolServer([definition]) as upstream:
        agent = doorkeep.add_agent()
        name = doorkeep.connect(upstream.url, agent).tool("get_item")
    assert json.dumps(agent.tools()[name]) == json.dumps(definition | {"name": name})


def test_every_page_is_listed_even_after_an_empty_cursor(embedded):
    pages = {
        None: {"tools": [tool("get_a")], "nextCursor": ""},
        "": {"tools": [tool("get_b")], "nextCursor": "3"},
        "3": {"tools": [tool("get_c")], "nextCursor": None},
    }
    with ToolServer(pages=pages) as upstream:
        assert list(embedded.connect(upstream.url).actions()) == ["get_a", "get_b", "get_c"]


def test_long_and_clashing_names_become_short_unique_stable_and_callable(embedded):
    names = ["get_" + "x" * 123 + "1", "get_" + "x" * 123 + "2", "get.note", "get_note", "get 笔记", "doorkeep_wait"]
    with ToolServer([tool(name) for name in names]) as upstream:
        agent = embedded.add_agent()
        connection = embedded.connect(upstream.url, agent, prefix="", startingPermissions="allow_all")
        exposed = {name: action["exposedName"] for name, action in connection.actions().items()}
        connection.refresh()
        for name in names:
            assert len(exposed[name]) <= 46
            assert exposed[name].replace("_", "").isalnum()
            agent.call(exposed[name])
        assert [name for name, _ in upstream.calls] == names
    embedded.admin.delete(connection.path)


def test_an_expired_session_is_opened_again_and_the_call_sent_once(doorkeep):
    with ToolServer(stateful=True) as upstream:
        scene = Scene(doorkeep, upstream)
        scene.agent.call(scene.add, text="first")
        upstream.sessions.clear()
        assert scene.agent.call(scene.add, text="second").text == '{"text": "second"}'
        assert len(upstream.calls) == 2


def test_a_server_that_is_down_fails_calls_but_keeps_its_tools(embedded):
    upstream = ToolServer()
    with upstream:
        scene = Scene(embedded, upstream)
    assert "could not be reached" in scene.agent.call(scene.add).text
    assert scene.statuses() == ["failed"]
    assert scene.admin.http.post(f"{scene.connection.path}/refresh").status_code == 400
    assert scene.add in scene.agent.tools()
    with upstream:
        assert not scene.agent.call(scene.add).get("isError")


def test_an_array_sent_as_its_json_text_is_refused_clearly(embedded):
    schema = {"type": "object", "properties": {"ids": {"type": "array"}}}
    with ToolServer([tool("delete_all", inputSchema=schema)]) as upstream:
        agent = embedded.add_agent()
        answer = agent.call(embedded.connect(upstream.url, agent).tool("delete_all"), ids='["a"]')
    assert answer["isError"]
    assert "not as a string that holds JSON" in answer.text
    assert [call["status"] for call in embedded.admin.calls_of(agent)] == ["denied"]


def test_a_network_ref_in_a_schema_is_never_fetched(embedded):
    with ToolServer() as schema_host, ToolServer() as upstream:
        upstream.tools = [
            tool("get_note", inputSchema={"type": "object", "properties": {"a": {"$ref": schema_host.url}}})
        ]
        agent = embedded.add_agent()
        assert agent.call(embedded.connect(upstream.url, agent).tool("get_note"), a=1).text == '{"a": 1}'
        assert schema_host.hits == 0


def test_half_of_a_surrogate_pair_does_not_lose_the_result(embedded_scene, upstream):
    body = rb'{"jsonrpc": "2.0", "result": {"content": [{"type": "text", "text": "\\ud83d \ud83d\ude00 \ud83d"}]}}'
    upstream.answers["add_note"] = Response(body, media_type="application/json")
    assert embedded_scene.agent.call(embedded_scene.add).text == "\\ud83d 😀 \ufffd"


def test_agents_get_one_page_of_names_that_fit_under_a_long_prefix_and_the_clients_own(embedded):
    long_name = "get_" + "x" * 124
    pages = {
        None: {"tools": [tool(f"get_{number}") for number in range(150)], "nextCursor": "2"},
        "2": {"tools": [tool(long_name)]},
    }
    with ToolServer(pages=pages) as upstream:
        agent = embedded.add_agent()
        connection = embedded.connect(upstream.url, agent, prefix="my-company-notion")
        exposed = {name: action["exposedName"] for name, action in connection.actions().items()}
        listing = agent.request("tools/list")["result"]
        agent.call(exposed[long_name])

    assert "nextCursor" not in listing
    assert len(set(exposed.values()) & {listed["name"] for listed in listing["tools"]}) == 151
    assert len(f"mcp__doorkeep__{exposed[long_name]}") <= 64
    assert upstream.calls == [(long_name, {})]
