from concurrent.futures import ThreadPoolExecutor

from tests.workflow.desk import refusal


def test_the_edit_is_sent_both_versions_are_kept_and_the_original_does_not_ask_again(desk):
    call_id = desk.ask(amount=500, to="supplier")
    desk.approver.approve(call_id, arguments={"amount": 50})
    record = desk.admin.settled(call_id)
    assert (record["arguments"], record["proposedArguments"]) == ({"amount": 50}, {"amount": 500, "to": "supplier"})

    repeat = desk.call(to="supplier", amount=500)
    assert (repeat.call_id, repeat.status) == (call_id, "succeeded")
    assert "a person edited this call" in repeat.text
    assert desk.sent == [{"amount": 50}]


def test_an_edit_that_changes_nothing_is_a_plain_approval(desk):
    call_id = desk.ask(amount=1, to="supplier")
    record = desk.approver.approve(call_id, arguments={"to": "supplier", "amount": 1})
    assert (record["revision"], record["proposedArguments"]) == (0, None)


def test_true_in_place_of_one_is_an_edit(desk):
    assert desk.approver.approve(desk.ask(tags=[1]), arguments={"tags": [True]})["revision"] == 1


def test_an_edit_must_fit_the_schema_and_the_rules(desk):
    desk.add_rule("off", ("amount", "greater_than", 1000))
    call_id = desk.ask(amount=5)
    status, detail = refusal(desk.approver, call_id, arguments={"amount": "five"})
    assert (status, "amount" in detail) == (400, True)
    status, detail = refusal(desk.approver, call_id, arguments={"amount": 5000})
    assert (status, "Off when amount is over 1000" in detail) == (400, True)
    assert refusal(desk.approver, call_id, action="delete_note")[0] == 422

    record = desk.record(call_id)
    assert (record["status"], record["arguments"], record["decisions"]) == ("pending", {"amount": 5}, [])


def test_the_record_names_a_rule_that_the_edit_came_under(desk):
    desk.add_rule("ask", ("amount", "greater_than", 100))
    record = desk.approver.approve(desk.ask(amount=5), arguments={"amount": 500})
    assert record["rule"] == "Ask first when amount is over 100"


def test_an_edit_cannot_touch_a_pin(desk, honcho):
    desk.admin.patch("/settings", {"memoryConnectors": True})
    pinned = {"connector": "honcho", "apiKey": honcho.admin_key, "config": {"workspaceId": "team"}}
    connection = desk.install.connect(honcho.mcp_url, desk.agent, **pinned)
    call_id = desk.agent.call(connection.tool("delete_session"), session_id="a").call_id
    status, detail = refusal(desk.approver, call_id, arguments={"session_id": "a", "workspace_id": "another"})
    assert (status, detail) == (400, "workspace_id is pinned by the connection, so an edit can't set it.")
    desk.approver.approve(call_id, arguments={"session_id": "b"})
    desk.admin.settled(call_id)
    assert honcho.tool_calls[-1] == ("delete_session", {"session_id": "b", "workspace_id": "team"})


def test_an_edit_resets_earlier_approvals_and_a_stale_approval_is_refused(desk):
    desk.decide_by(approvalsNeeded=2)
    call_id = desk.ask(amount=500)
    desk.admin.approve(call_id, revision=0)
    record = desk.approver.approve(call_id, revision=0, arguments={"amount": 900})
    assert (record["status"], record["approvalsMissing"]) == ("pending", 1)
    assert [decision["isReset"] for decision in record["decisions"]] == [True, False]

    assert refusal(desk.admin, call_id, revision=0)[0] == 409
    assert refusal(desk.admin, call_id, revision=0, arguments={"amount": 1})[0] == 409
    desk.admin.approve(call_id, revision=1)
    assert desk.admin.settled(call_id)["proposedArguments"] == {"amount": 500}
    assert desk.sent == [{"amount": 900}]


def test_of_racing_edits_of_one_revision_only_one_is_taken(desk):
    desk.decide_by(approvalsNeeded=2)
    call_id = desk.ask(amount=0)
    people = [desk.admin, desk.approver] * 5
    with ThreadPoolExecutor(10) as pool:
        edits = [
            pool.submit(refusal, api, call_id, revision=0, arguments={"amount": n}) for n, api in enumerate(people, 1)
        ]
    statuses = [edit.result()[0] for edit in edits]
    assert sorted(statuses) == [200] + [409] * 9
    record = desk.record(call_id)
    assert (record["status"], record["arguments"]) == ("pending", {"amount": statuses.index(200) + 1})
