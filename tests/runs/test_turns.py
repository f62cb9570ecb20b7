from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.harness.api import Api
from tests.harness.runs import component, ended
from tests.harness.scene import Scene
from tests.standins.http_agent import call_tool, mcp_post


def own_loop(scene):
    return Api(scene.install.url, scene.agent.token)


def test_a_turn_gets_the_bundle_and_its_key_keeps_history_and_session(scene):
    scene.connection.change(agentInstructions={"text": "Read the notes first."})
    agent = own_loop(scene)
    first = agent.post("/turns", {"input": "First", "threadKey": "window-1"})
    assert "Read the notes first." in first["connectionInstructions"]["text"]
    assert first["components"] == scene.admin.get(f"/agents/{scene.agent.id}/instructions")["components"]
    assert call_tool(first, scene.get, text="hi").text == '{"text": "hi"}'

    end = f"/turns/{first['runId']}/end"
    agent.post(end, {"status": "succeeded", "output": "Done", "session": "s-1"})
    assert agent.http.post(end, json={"status": "failed"}).status_code == 409
    assert mcp_post(first, "tools/list").status_code == 401
    assert scene.admin.get(f"/runs/{first['runId']}")["output"] == "Done"

    second, other = (agent.post("/turns", {"input": "Next", "threadKey": key}) for key in ("window-1", "window-2"))
    assert (second["threadId"], second["session"]) == (first["threadId"], "s-1")
    assert [message["content"] for message in second["history"]] == ["First", "Done"]
    assert (other["history"], other["session"]) == ([], None)


def test_turns_never_queue_and_hand_each_outcome_to_only_one_of_them(scene):
    call_id = scene.ask(text="draft")
    scene.admin.approve(call_id)
    scene.admin.settled(call_id)

    with ThreadPoolExecutor(6) as pool:
        turns = list(pool.map(lambda _: own_loop(scene).post("/turns", {"input": "Hi", "threadKey": "one"}), range(6)))

    assert [run["status"] for run in scene.admin.items("/runs", agentId=scene.agent.id)] == ["running"] * 6
    assert len({turn["threadId"] for turn in turns}) == 1
    (told,) = [turn for turn in turns if turn["context"]["outcomes"]]
    assert call_id in component(told, "request_outcomes")
    assert told["input"] == "Hi"


def test_a_turn_and_its_outcomes_are_kept_from_other_people_and_other_keys(home, upstream):
    scene = Scene(home, upstream)
    agent = own_loop(scene)
    other = Api(home.url, home.api("operator").post(f"/agents/{scene.agent.id}/tokens", {})["token"])
    turn = agent.post("/turns", {"input": "Delete it", "threadKey": "a"})
    call_id = call_tool(turn, scene.delete).call_id
    assert other.http.post(f"/turns/{turn['runId']}/end", json={"status": "failed"}).status_code == 404
    agent.post(f"/turns/{turn['runId']}/end", {"status": "succeeded"})
    home.admin.deny(call_id)

    later = [
        api.post("/turns", {"input": "Hi", "threadKey": key}) for api, key in [(other, "a"), (agent, "b"), (agent, "a")]
    ]
    assert [len(each["context"]["outcomes"]) for each in later] == [0, 0, 1]
    assert later[0]["threadId"] != turn["threadId"]


def test_only_an_agents_token_starts_a_turn_and_revoking_it_ends_all_that_it_began(embedded_scene):
    scene = embedded_scene
    turn = own_loop(scene).post("/turns", {"input": "Hi"})
    call_id = call_tool(turn, scene.delete).call_id
    for token in (scene.admin.token, turn["mcp"]["token"]):
        assert Api(scene.install.url, token).http.post("/turns", json={"input": "Hi"}).status_code == 401

    scene.admin.delete(f"/agents/{scene.agent.id}/tokens/{scene.agent.token_id}")
    assert mcp_post(turn, "tools/list").status_code == 401
    assert scene.admin.get(f"/calls/{call_id}")["status"] == "cancelled"
    assert scene.admin.get(f"/runs/{turn['runId']}")["status"] == "cancelled"


@pytest.mark.slow
def test_an_abandoned_turn_expires(own_install):
    install = own_install(DOORKEEP_TURN_SECONDS=0.5)
    agent = Api(install.url, install.add_agent().token)
    turn = agent.post("/turns", {"input": "Hi"})
    assert "expired" in ended(install.admin, {"id": turn["runId"]})["detail"]
    assert agent.http.post(f"/turns/{turn['runId']}/end", json={"status": "succeeded"}).status_code == 409
    assert mcp_post(turn, "tools/list").status_code == 401
