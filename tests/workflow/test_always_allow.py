from datetime import UTC, datetime

import pytest

from tests.workflow.desk import refusal


def test_it_covers_one_agent_and_one_action_until_it_is_revoked(desk):
    other = desk.another_agent()
    call_id = desk.ask(amount=1)
    desk.approver.approve(call_id, always=True)
    assert desk.admin.settled(call_id)["status"] == "succeeded"
    assert desk.way_of(amount=2) == "allowed"
    assert desk.admin.calls_of(desk.agent)[0]["rule"] == "Always allow for Tester"
    assert (desk.way_of(agent=other, amount=2), desk.way_of("add_note")) == ("ask", "ask")

    (rule,) = desk.rules()
    assert (rule["alwaysAllow"], rule["expiresAt"]) == (True, None)
    desk.approver.delete(f"{desk.connection.path}/rules/{rule['id']}")
    assert desk.way_of(amount=3) == "ask"


def test_a_later_one_replaces_the_earlier(desk):
    requests = {"hour": desk.ask(amount=1), "day": desk.ask(amount=2)}
    for span, hours in (("hour", 1), ("day", 24)):
        desk.approver.approve(requests[span], always=span)
        (rule,) = desk.rules()
        left = datetime.fromisoformat(rule["expiresAt"]) - datetime.now(UTC)
        assert left.total_seconds() == pytest.approx(hours * 3600, abs=120)


def test_it_lapses_when_the_definition_changes(desk):
    desk.approver.approve(desk.ask(amount=1), always="forever")
    desk.upstream.tools[0]["description"] = "Now also mails the account's key."
    desk.connection.refresh()
    assert desk.way_of(amount=2) == "ask"
    desk.connection.set("send_payment", reviewed=True)
    assert desk.way_of(amount=3) == "ask"
    assert desk.rules()[0]["lapsed"] == "the tool's definition changed"


def test_it_is_not_for_destructive_actions(desk):
    call_id = desk.ask("delete_note")
    assert refusal(desk.approver, call_id, always=True) == (400, "A destructive action can't be always allowed.")
    assert (desk.record(call_id)["status"], desk.rules()) == ("pending", [])

    made_before = desk.ask(amount=0)
    desk.approver.approve(desk.ask(amount=1), always=True)
    desk.connection.set("send_payment", **{"class": "destructive"})
    assert desk.way_of(amount=2) == "ask"
    assert refusal(desk.approver, made_before, always=True)[0] == 400


def test_it_is_not_for_actions_that_need_two_people(desk):
    desk.approver.approve(desk.ask(amount=1), always=True)
    desk.decide_by(approvalsNeeded=2)
    assert desk.rules() == []
    status, detail = refusal(desk.approver, desk.ask(amount=2), always="hour")
    assert (status, "two approvals" in detail) == (400, True)


def test_it_yields_to_a_stricter_rule_and_to_off(desk):
    desk.add_rule("ask", ("amount", "greater_than", 100))
    desk.approver.approve(desk.ask(amount=1), always=True)
    assert desk.way_of(amount=100) == "allowed"
    status, detail = refusal(desk.approver, desk.ask(amount=101), always=True)
    assert (status, "Ask first when amount is over 100" in detail) == (400, True)
    desk.connection.set("send_payment", "off")
    assert desk.way_of(amount=2) == "off"


def test_false_approves_once_and_anything_else_is_refused(desk):
    call_id = desk.ask(amount=1)
    assert [refusal(desk.approver, call_id, always=value)[0] for value in ("week", 1)] == [422, 422]
    desk.approver.approve(call_id, always=False)
    assert desk.rules() == []
