import json

import pytest
from starlette.responses import HTMLResponse, Response

from tests.harness.programs import free_port
from tests.harness.runs import add_model_agent, ended, finish, start
from tests.harness.waiting import eventually
from tests.standins.openai_server import OpenAiServer, refuse, say, use

KEY = "key-0f-the-model"


@pytest.fixture
def model():
    with OpenAiServer(key=KEY) as server:
        yield server


def results_in(request):
    return [message["content"] for message in request["messages"] if message["role"] == "tool"]


@pytest.mark.parametrize("can_stream", [True, False])
def test_a_models_calls_go_through_the_same_checks_as_everyones(home, model, upstream, can_stream):
    agent = add_model_agent(home, model, url=f" {model.url}/chat/completions/ ")
    notes = home.connect(upstream.url, agent, agentInstructions={"text": "Read the notes first."})
    notes.set("add_note", "off")
    wanted = [use(notes.tool(f"{verb}_note"), text="a rather long text") for verb in ("get", "add", "delete")]
    wanted += [use(notes.tool("get_note"), text=7), use(notes.tool("get_note"))]
    calls = [message["tool_calls"][0] for message in wanted]
    calls[-1]["function"]["arguments"] = "{broken"
    model.can_stream, model.script = can_stream, [say("Let me look.") | {"tool_calls": calls}, say("Done.")]

    run = finish(home.admin, agent, "Tidy up")

    first, second = model.requests
    assert run["output"] == "Let me look.\n\nDone."
    assert [message["role"] for message in first["messages"]] == ["system", "user"]
    assert "Read the notes first." in first["messages"][0]["content"]
    assert notes.tool("add_note") not in [tool["function"]["name"] for tool in first["tools"]]
    starts = ['{"text": "a rather', "Unknown tool", "NOT run yet", "Error: NOT run", "NOT run: the arguments must"]
    assert [result[: len(start)] for result, start in zip(results_in(second), starts, strict=True)] == starts
    assert upstream.calls == [("get_note", {"text": "a rather long text"})]
    assert {call["runId"] for call in home.admin.calls_of(agent)} == {run["id"]}


def test_a_revocation_binds_the_models_next_call(home, model, upstream):
    agent = add_model_agent(home, model)
    notes = home.connect(upstream.url, agent)
    model.script = [lambda _: notes.change(agents=[]) and use(notes.tool("get_note")), say("Oh.")]
    finish(home.admin, agent)
    assert (upstream.calls, results_in(model.requests[1])[0][:12]) == ([], "Unknown tool")


def test_the_reply_shows_while_it_is_being_written(home, model):
    model.script, model.is_holding = [say("Thinking it over")], True
    run = start(home.admin, add_model_agent(home, model))
    so_far = eventually(lambda: (now := home.admin.get(f"/runs/{run['id']}"))["output"] and now)
    assert (so_far["status"], "Thinking it over".startswith(so_far["output"])) == ("running", True)
    model.is_holding = False
    assert ended(home.admin, run)["output"] == "Thinking it over"


def test_nothing_from_the_servers_environment_reaches_the_endpoint(home):
    with OpenAiServer(say("Hello.")) as model:
        assert finish(home.admin, add_model_agent(home, model))["output"] == "Hello."
    assert "authorization" not in model.headers[0]
    assert "ambient" not in str(model.headers[0])


def test_a_wrong_key_is_explained_and_not_repeated(home, model):
    run = finish(home.admin, add_model_agent(home, model, apiKey="Bearer wrong-123456"))
    assert run["detail"] == "The model's endpoint answered with HTTP 401. Check the API key."
    assert run["agentError"] == "Incorrect API key provided: Bearer [REDACTED]"


def events(*choices):
    lines = (f"data: {json.dumps({'choices': [choice]})}\n\n" for choice in choices)
    return Response("".join(lines), media_type="text/event-stream")


@pytest.mark.parametrize(
    ("script", "detail"),
    [
        ([HTMLResponse("<h1>Welcome</h1>")], "did not send a whole chat completion"),
        ([events({"delta": {"content": "Half a"}})], "did not send a whole chat completion"),
        ([events({"delta": {"content": "Half a"}, "finish_reason": "length"})], "cut the reply short"),
        ([use("doorkeep_instructions") for _ in range(5)], "after 4 steps"),
    ],
)
def test_an_unfinished_answer_is_never_a_success(home, model, script, detail):
    model.script = list(script)
    run = finish(home.admin, add_model_agent(home, model))
    assert (run["status"], detail in run["detail"]) == ("failed", True), run["detail"]


def test_calls_without_an_index_stay_apart_and_keep_their_extra_fields(home, model):
    calls = [use("doorkeep_instructions")["tool_calls"][0] | {"signature": name} for name in "ab"]
    pieces = [{"delta": {"tool_calls": [call]}} for call in calls]
    model.script = [events(*pieces, {"delta": {}, "finish_reason": "stop"}), say("Done.")]
    assert finish(home.admin, add_model_agent(home, model))["output"] == "Done."
    assert model.requests[1]["messages"][2]["tool_calls"] == calls


@pytest.mark.slow
def test_a_busy_endpoint_is_tried_again_and_an_absent_one_is_explained(home, model):
    model.script = [refuse(429, "Slow down"), say("Hello.")]
    assert finish(home.admin, add_model_agent(home, model))["output"] == "Hello."
    absent = add_model_agent(home, model, url=f"http://127.0.0.1:{free_port()}/v1")
    assert "nothing accepts connections" in finish(home.admin, absent)["detail"]
