"""The REST API's conventions, agents and their tokens."""

import pytest


@pytest.mark.parametrize(
    ("body", "status", "says"),
    [
        (b'{"name": " "}', 400, "Enter a name"),
        (b'{"name": "A", "holdSeconds": -1}', 400, "hold time"),
        (b'{"name": "A", "holdSecond": 1}', 422, "holdSecond"),
        (b'{"name": 5}', 422, "name"),
        (b'{"name": ', 400, "not valid JSON"),
    ],
)
def test_bad_input_names_its_cause(embedded, body, status, says):
    reply = embedded.admin.http.post("/agents", content=body)
    assert reply.status_code == status
    assert says in reply.json()["detail"]


def test_pasted_input_gives_the_same_agent_as_clean_input(embedded):
    body = '\ufeff{"name": " Zoe\u0308\u00a0 研究 ", "instructions": "One.\\r\\nTwo.\\r\\n"}'.encode()
    agent = embedded.admin.http.post("/agents", content=body).json()
    assert (agent["name"], agent["slug"], agent["instructions"]) == ("Zoë 研究", "zoë-研究", "One.\nTwo.")


def test_patch_merges(embedded):
    agent = embedded.admin.post("/agents", {"name": "Planner", "role": "Plans", "holdSeconds": 7})
    assert embedded.admin.patch(f"/agents/{agent['id']}", {"name": "Scheduler"}) == agent | {"name": "Scheduler"}


def test_lists_take_limit_and_offset(embedded):
    slugs = [embedded.add_agent("Twin").slug for _ in range(3)]
    assert slugs == ["twin", "twin-2", "twin-3"]
    everything = embedded.admin.get("/agents", limit=5000)
    assert embedded.admin.get("/agents", limit=2, offset=1) == everything | {"items": everything["items"][1:3]}


def test_what_does_not_exist_is_404_with_a_detail(embedded):
    for path in ("/agents/missing", "/calls/missing", "/connections/missing/actions", "/nothing"):
        reply = embedded.admin.http.get(path)
        assert (reply.status_code, list(reply.json())) == (404, ["detail"])


def test_all_agents_includes_later_ones(embedded, upstream):
    connection = embedded.connect(upstream.url, agents="all")
    try:
        assert connection.tool("get_note") in embedded.add_agent().tools()
    finally:
        embedded.admin.delete(connection.path)


def test_an_operator_makes_and_sees_only_their_own_tokens(embedded):
    operator, path = embedded.api("operator"), f"/agents/{embedded.add_agent().id}/tokens"
    assert operator.post(path)["person"] == "operator"
    assert [token["person"] for token in operator.items(path)] == ["operator"]
    assert operator.http.post(path, json={"person": "admin"}).status_code == 403
    assert embedded.api("viewer").http.post(path).status_code == 403


def test_an_unattended_agents_token_belongs_to_a_service_account_that_cannot_sign_in(embedded):
    embedded.admin.post("/service-accounts", {"username": "nightly"})
    assert (
        embedded.admin.post(f"/agents/{embedded.add_agent().id}/tokens", {"person": "Nightly"})["person"] == "nightly"
    )
    assert "can't sign in" in embedded.command("api_token", "nightly").stderr


def test_a_pasted_agent_id_is_found_and_a_wrong_one_is_named(embedded, upstream):
    agent, body = embedded.add_agent(), {"connector": "custom", "url": upstream.url}
    assert embedded.admin.post("/connections", body | {"agents": [f" {agent.id}\r\n"]})["agents"] == [agent.id]
    reply = embedded.admin.http.post("/connections", json=body | {"agents": ["nobody"]})
    assert (reply.status_code, reply.json()["detail"]) == (400, "There is no agent with the id “nobody”.")


def test_a_default_name_is_never_one_that_a_connection_has(embedded, upstream):
    body = {"connector": "custom", "url": upstream.url, "agents": []}
    first, second = (embedded.admin.post("/connections", body) for _ in range(2))
    embedded.admin.delete(f"/connections/{first['id']}")
    assert embedded.admin.post("/connections", body)["name"] == first["name"] != second["name"]
