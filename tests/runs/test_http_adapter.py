import pytest
from starlette.responses import PlainTextResponse, RedirectResponse, Response

from tests.harness.programs import free_port
from tests.harness.runs import add_http_agent, component, ended, finish, start
from tests.harness.storage import everything_stored
from tests.harness.waiting import eventually
from tests.standins.http_agent import HttpAgent, call_tool, mcp_post

SECRET = "s3cret-0f-the-agent"


def test_an_agent_gets_the_adapter_json_and_its_reply_is_the_output(doorkeep, remote, upstream):
    agent, api = add_http_agent(doorkeep, remote), doorkeep.admin
    api.patch(f"/agents/{agent.id}", {"instructions": "Be brief.", "role": "Keeps notes"})
    notes = doorkeep.connect(upstream.url, agent, name="Notes", agentInstructions={"text": "Read the notes first."})
    remote.answer = lambda job: {"output": call_tool(job, notes.tool("get_note"), text="private argument").text}

    run = finish(api, agent, "\ufeff Two\r\nlines ", mode="task", workItem={"key": "OPS-7", "title": "Tidy up"})

    (job,) = remote.jobs
    assert (run["status"], run["output"]) == ("succeeded", '{"text": "private argument"}')
    assert (job["agentId"], job["runId"], job["threadId"]) == (agent.id, run["id"], run["threadId"])
    assert (job["mode"], job["input"], job["history"], job["session"]) == ("task", "Two\nlines", [], None)
    assert job["context"]["workItem"] == {"key": "OPS-7", "title": "Tidy up"}
    assert job["connectionInstructions"] == api.get(f"/agents/{agent.id}/instructions")["connectionInstructions"]
    names = [each["name"] for each in job["components"]]
    assert names == ["agent_instructions", "agent_directory", "run_policy", "connection_instructions"]
    assert job["instructions"] == "\n\n".join(each["text"] for each in job["components"])
    assert f'"{agent.slug}","name":"Runner","role":"Keeps notes","capabilities":["Notes"]' in job["instructions"]
    assert "This is a task" in component(job, "run_policy")

    (call,) = api.calls_of(agent)
    events = api.items(f"/runs/{run['id']}/events")
    assert call["runId"] == run["id"]
    assert [event["type"] for event in events] == [
        "run_queued",
        "run_started",
        "memory_recall_completed",
        "run_context_profile",
        "tool_started",
        "tool_completed",
        "run_completed",
    ]
    assert events[4]["data"]["callId"] == call["id"]
    assert "private argument" not in str(events)
    assert mcp_post(job, "tools/list").status_code == 401


@pytest.mark.parametrize(
    ("body", "output"),
    [
        ("Plain words\n", "Plain words"),
        ('\ufeff{"output": "こんにちは"}', "こんにちは"),
        ('{"total": 3}', '{"total": 3}'),
        ('{"output": {"total": 3}}', '{\n  "total": 3\n}'),
        ('{"output": "a\\u0000b"}', "a\0b"),
        ("", ""),
    ],
)
def test_a_reply_is_json_or_plain_text(home, remote, body, output):
    remote.answer = lambda job: PlainTextResponse(body)
    assert finish(home.admin, add_http_agent(home, remote))["output"] == output


def test_a_thread_carries_its_bounded_history_and_the_last_session(home, remote):
    agent = add_http_agent(home, remote)
    remote.answer = lambda job: {"output": "Fine."} | ({"session": {"n": 1}} if job["input"] == "First" else {})
    thread = finish(home.admin, agent, "First")["threadId"]
    for text in ("Second", *(letter * 100_000 for letter in "abc"), "Last"):
        finish(home.admin, agent, text, threadId=thread)
    finish(home.admin, agent, "Elsewhere")

    second, last, elsewhere = remote.jobs[1], *remote.jobs[-2:]
    assert second["history"] == [{"role": "user", "content": "First"}, {"role": "assistant", "content": "Fine."}]
    assert second["session"] == last["session"] == {"n": 1}
    assert [message["content"][0] for message in last["history"]] == ["b", "F", "c", "F"]
    assert sum(len(message["content"]) for message in last["history"]) <= 60_000
    assert (elsewhere["history"], elsewhere["session"]) == ([], None)


@pytest.mark.parametrize(
    ("response", "detail"),
    [
        (Response(status_code=503), "HTTP 503"),
        (RedirectResponse("/elsewhere"), "follows no redirects"),
        (Response("x" * 500_001), "larger than the limit"),
    ],
)
def test_a_bad_answer_fails_the_run_with_the_reason(home, remote, response, detail):
    remote.answer = lambda job: response
    run = finish(home.admin, add_http_agent(home, remote))
    assert (run["status"], len(remote.jobs)) == ("failed", 1)
    assert detail in run["detail"]


def test_a_failed_run_can_be_tried_again(home, remote):
    agent = add_http_agent(home, remote, url=f"http://127.0.0.1:{free_port()}")
    failed = finish(home.admin, agent)
    assert "nothing accepts connections" in failed["detail"]

    home.admin.patch(f"/agents/{agent.id}", {"adapter": {"url": remote.url}})
    again = ended(home.admin, home.admin.post(f"/runs/{failed['id']}/retry"))
    assert (again["output"], again["threadId"]) == ("Heard: Hello", failed["threadId"])
    assert home.admin.http.post(f"/runs/{again['id']}/retry").status_code == 409


def test_secret_headers_are_sent_but_never_shown_or_stored_in_the_clear(home, remote):
    agent, operator = add_http_agent(home, remote, headers={"X-Api-Key": SECRET}), home.api("operator")
    remote.answer = lambda job: {"output": f"Clear reply {SECRET}", "session": "Clear session"}
    assert finish(operator, agent, "Clear input")["output"] == "Clear reply [REDACTED]"
    remote.answer = lambda job: PlainTextResponse(f"No: {SECRET} {job['mcp']['token']}", 401)
    failed = finish(operator, agent)

    assert remote.headers[0]["x-api-key"] == SECRET
    assert failed["agentError"] is None
    assert home.admin.get(f"/runs/{failed['id']}")["agentError"] == "No: [REDACTED] [REDACTED]"
    assert home.admin.get(f"/agents/{agent.id}")["adapter"]["headerNames"] == ["X-Api-Key"]
    assert SECRET not in str(home.admin.get(f"/agents/{agent.id}"))
    assert remote.url not in str(operator.get(f"/agents/{agent.id}"))
    on_disk = everything_stored(home)
    for text in (SECRET, "Clear input", "Clear reply", "Clear session", remote.jobs[0]["mcp"]["token"]):
        assert text not in on_disk


def test_neither_a_saved_header_nor_a_session_follows_a_changed_host(home, remote):
    agent = add_http_agent(home, remote, headers={"X-Api-Key": SECRET, "X-Team": "ops"})
    path = f"/agents/{agent.id}"
    remote.answer = lambda job: {"output": "", "session": "ours"}
    home.admin.patch(path, {"adapter": {"url": f"{remote.url}/other", "headers": {"x-team": None}}})
    thread = finish(home.admin, agent)["threadId"]
    assert (remote.headers[0]["x-api-key"], remote.headers[0].get("x-team")) == (SECRET, None)

    with HttpAgent() as other:
        refused = home.admin.http.patch(path, json={"adapter": {"url": other.url}})
        assert (refused.status_code, "another host" in refused.text) == (400, True)
        home.admin.patch(path, {"adapter": {"url": other.url, "headers": {}}})
        finish(home.admin, agent, threadId=thread)
    assert (other.headers[0].get("x-api-key"), other.jobs[0]["session"]) == (None, None)


def test_a_run_that_outlasts_its_time_limit_fails_and_its_request_is_dropped(home, remote):
    remote.is_holding = True
    run = finish(home.admin, add_http_agent(home, remote, timeoutSeconds=0.2))
    assert (run["status"], run["detail"]) == ("failed", "It timed out after 0.2 seconds.")
    eventually(lambda: remote.at_work == 0)


def test_bad_runs_are_refused_with_the_cause(home, remote):
    agent, other, bare = add_http_agent(home, remote), add_http_agent(home, remote), home.add_agent("No adapter")
    for fields, cause in [
        ({"input": " \r\n"}, "empty"),
        ({"input": "x" * 200_001}, "200,000"),
        ({"mode": "review"}, "mode"),
        ({"agentId": "nobody"}, "no agent"),
        ({"agentId": bare.id}, "no adapter"),
        ({"workItem": {"key": " "}}, "needs a key"),
        ({"threadId": start(home.admin, other)["threadId"]}, "another agent"),
    ]:
        response = home.admin.http.post("/runs", json={"agentId": agent.id, "input": "Hello"} | fields)
        assert response.status_code in (400, 422)
        assert cause in response.json()["detail"]
    assert home.admin.items("/runs", agentId=agent.id) == []


def test_bad_adapters_are_refused_and_no_agent_is_left_behind(embedded):
    for adapter, cause in [
        ({"type": "smoke"}, "one of: http, model, process"),
        ({"type": "http", "url": "localhost:1"}, "whole URL"),
        ({"type": "http", "url": "http://127.0.0.1:1", "model": "m"}, "takes no model"),
        ({"type": "http", "url": "http://127.0.0.1:1", "timeoutSeconds": 0}, "time limit"),
        ({"type": "model", "url": "http://127.0.0.1:1"}, "Enter a model"),
        ({"type": "process", "command": "true"}, "DOORKEEP_ALLOW_COMMANDS"),
    ]:
        response = embedded.admin.http.post("/agents", json={"name": "Never made", "adapter": adapter})
        assert (response.status_code, cause in response.text) == (400, True), response.text
    assert "Never made" not in [agent["name"] for agent in embedded.admin.items("/agents", limit=5000)]


def test_threads_are_private_to_their_person_and_admins_can_only_look(home, remote):
    agent, operator, approver = add_http_agent(home, remote), home.api("operator"), home.api("approver")
    run = finish(operator, agent)
    paths = [f"/runs/{run['id']}", f"/runs/{run['id']}/events", f"/threads/{run['threadId']}"]
    message = {"agentId": agent.id, "input": "Me too", "threadId": run["threadId"]}

    assert [approver.http.get(path).status_code for path in paths] == [404] * 3
    assert approver.items("/runs", agentId=agent.id) == approver.items("/threads", agentId=agent.id) == []
    assert approver.http.post("/runs", json=message).status_code == 404
    assert [home.admin.http.get(path).status_code for path in paths] == [200] * 3
    assert home.admin.http.post("/runs", json=message).status_code == 403

    operator.delete(paths[2])
    assert [operator.http.get(path).status_code for path in paths] == [404] * 3
