"""Whatever an agent or an upstream sends, /mcp answers, and never with an internal error."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.fuzz.strategies import JSON, shaped_like
from tests.harness.agent import CURRENT, ENVELOPE, messages_in

pytestmark = pytest.mark.slow


METHODS = ["initialize", "ping", "server/discover", "tools/list", "notifications/cancelled", *["tools/call"] * 5]


def assert_answered(reply):
    assert reply.status_code < 500
    answers = messages_in(reply)[-1] if reply.content else []
    for answer in answers if isinstance(answers, list) else [answers]:
        assert "result" in answer or answer["error"]["code"] != -32603


def test_any_request(scene):
    names = st.sampled_from([scene.get, scene.add, scene.delete, "doorkeep_wait", "doorkeep_cancel"]) | st.text()
    meta = st.just(ENVELOPE) | shaped_like(progressToken=st.integers(), **{key: st.just(CURRENT) for key in ENVELOPE})
    arguments = shaped_like(text=st.text(), id=st.text())
    params = shaped_like(
        name=names, arguments=arguments, _meta=meta, protocolVersion=st.text(), requestId=st.integers()
    )
    call = st.fixed_dictionaries({"name": names, "arguments": arguments})
    well_formed = st.fixed_dictionaries(
        {
            "jsonrpc": st.just("2.0"),
            "id": st.integers() | st.text(),
            "method": st.sampled_from(METHODS),
            "params": call | params,
        }
    )
    message = well_formed | shaped_like(
        jsonrpc=st.just("2.0"), id=st.integers(), method=st.sampled_from(METHODS), params=params
    )
    headers = st.fixed_dictionaries(
        {},
        optional={
            "MCP-Protocol-Version": st.sampled_from([CURRENT, "2025-06-18", "x"]),
            "Mcp-Method": st.sampled_from(METHODS),
            "Mcp-Session-Id": st.just("a"),
        },
    )

    @settings(max_examples=200)
    @given(well_formed | message | st.lists(message, max_size=3), headers)
    def check(body, headers):
        assert_answered(scene.agent.http.post(scene.agent.mcp_url, json=body, headers=headers))

    check()


def test_any_result(embedded_scene, upstream):
    scene = embedded_scene
    block = shaped_like(type=st.just("text"), text=st.text())

    @settings(max_examples=200)
    @given(
        shaped_like(
            content=st.lists(block, max_size=2),
            isError=st.booleans(),
            _meta=JSON,
            structuredContent=JSON,
            resultType=st.just("complete"),
        ),
        st.sampled_from([scene.get, scene.add]),
        st.booleans(),
    )
    def check(result, name, is_current):
        upstream.answers = dict.fromkeys(("get_note", "add_note"), result)
        headers = {"MCP-Protocol-Version": CURRENT, "Mcp-Method": "tools/call", "Mcp-Name": name} if is_current else {}
        reply = scene.agent.post("tools/call", {"name": name, "_meta": ENVELOPE if is_current else {}}, headers=headers)
        assert isinstance(reply.json()["result"], dict)

    check()
    assert set(scene.statuses()) == {"succeeded", "failed"}
