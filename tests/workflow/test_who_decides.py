import httpx
from starlette.responses import Response

from tests.workflow.desk import refusal


def waiting_for(api, desk):
    return [call["id"] for call in api.items("/approvals", status="pending", connectionId=desk.connection.id)]


def test_only_the_chosen_decide_and_only_they_and_admins_read(desk):
    call_id = desk.ask(agent=desk.another_agent(api=desk.operator), amount=1)
    assert waiting_for(desk.approver, desk) == [call_id]

    desk.decide_by(approvers=[" Admin "])
    assert waiting_for(desk.approver, desk) == []
    assert [refusal(desk.approver, call_id, verb)[0] for verb in ("approve", "deny")] == [403, 403]
    assert desk.approver.get(f"/calls/{call_id}")["arguments"] is None

    desk.decide_by(approvers=["approver"])
    assert refusal(desk.admin, call_id)[0] == 403
    assert desk.record(call_id)["arguments"] == {"amount": 1}
    assert desk.approver.approve(call_id)["status"] == "queued"


def test_two_approvals_come_from_two_people_and_one_denial_is_enough(desk):
    desk.decide_by(approvalsNeeded=2)
    approved, denied = desk.ask(amount=1), desk.ask(amount=2)
    for call_id in (approved, denied):
        assert desk.approver.approve(call_id)["status"] == "pending"
    assert refusal(desk.approver, approved) == (
        409,
        "You have already approved this request. It needs a second person.",
    )
    assert desk.agent.wait(approved).status == "pending"

    assert desk.admin.deny(denied)["status"] == "denied"
    desk.admin.approve(approved)
    desk.admin.settled(approved)
    assert desk.sent == [{"amount": 1}]


def test_a_change_of_who_decides_resets_approvals_and_saving_the_same_does_not(desk):
    desk.decide_by(approvalsNeeded=2)
    call_id = desk.ask(amount=1)
    desk.approver.approve(call_id)
    desk.decide_by(approvalsNeeded=2)
    assert desk.record(call_id)["approvalsMissing"] == 1
    desk.decide_by(approvalsNeeded=1)
    assert (desk.record(call_id)["status"], desk.record(call_id)["approvalsMissing"]) == ("pending", 1)
    assert desk.approver.approve(call_id)["status"] == "queued"


def test_a_responsible_operator_can_be_allowed_to_decide_their_own_and_sees_no_others(desk):
    own, anothers = desk.ask(agent=desk.another_agent(api=desk.operator), amount=1), desk.ask(amount=2)
    assert refusal(desk.operator, own)[0] == 403

    desk.decide_by(ownRequests="allowed")
    assert waiting_for(desk.operator, desk) == [own]
    assert desk.operator.http.get(f"/approvals/{anothers}").status_code == 404
    assert refusal(desk.operator, anothers)[0] == 403
    assert refusal(desk.operator, own, always=True)[0] == 400
    assert desk.operator.approve(own)["status"] == "queued"


def test_the_responsible_person_can_be_barred_even_as_an_admin(desk):
    desk.decide_by(ownRequests="barred")
    call_id = desk.ask(amount=1)
    assert (waiting_for(desk.admin, desk), refusal(desk.admin, call_id)[0]) == ([], 403)
    assert desk.approver.approve(call_id)["status"] == "queued"


def test_a_panel_that_could_not_decide_is_refused_or_warned_of(desk):
    def problem(**panel):
        reply = desk.admin.http.patch(f"{desk.connection.path}/approvers", json=panel)
        assert reply.status_code == 400
        return reply.json()["detail"]

    desk.install.api("operator")
    assert problem(approvers=["operator"]) == "operator doesn't have the approver role."
    assert "nobody" in problem(approvers=["nobody"])
    assert "need two people" in problem(approvers=["admin"], approvalsNeeded=2)
    assert desk.admin.get(f"{desk.connection.path}/approvers")["approvers"] == []
    assert "an approver's own requests" in desk.decide_by(approvers=["admin"], ownRequests="barred")["warning"]


def test_an_unknown_call_is_listed_until_someone_checks_it(desk):
    desk.upstream.answers["send_payment"] = Response(status_code=502)
    call_id = desk.ask(amount=1)
    assert desk.approver.http.post(f"/calls/{call_id}/check").status_code == 409
    desk.approver.approve(call_id)
    desk.admin.settled(call_id)
    assert [call["id"] for call in desk.admin.calls_of(desk.agent, checked=False)] == [call_id]

    assert desk.operator.http.post(f"/calls/{call_id}/check").status_code == 403
    record = desk.approver.post(f"/calls/{call_id}/check", {"tookEffect": True})
    assert (record["status"], record["finding"]["tookEffect"]) == ("unknown", True)
    assert desk.admin.calls_of(desk.agent, checked=False) == []
    assert desk.admin.http.post(f"/calls/{call_id}/check").status_code == 409


def test_stopping_an_agent_cancels_its_requests_and_refuses_its_next_call(desk):
    other = desk.another_agent()
    desk.decide_by(approvalsNeeded=2)
    half_approved, others = desk.ask(amount=1), desk.ask(agent=other, amount=1)
    desk.approver.approve(half_approved)

    desk.admin.patch(f"/agents/{desk.agent.id}", {"stopped": True})
    assert [desk.record(call_id)["status"] for call_id in (half_approved, others)] == ["cancelled", "pending"]
    assert refusal(desk.admin, half_approved)[0] == 409
    assert "has been stopped" in desk.agent.refusal_of(desk.connection.tool("get_note"))["message"]
    assert desk.sent == []

    desk.admin.patch(f"/agents/{desk.agent.id}", {"stopped": False})
    assert desk.way_of("get_note") == "allowed"


def test_a_link_to_a_card_leads_through_signing_in(desk):
    card = f"/admin/approvals/call/{desk.ask(amount=1)}/"
    reply = httpx.get(desk.install.url + card)
    assert (reply.status_code, reply.headers["location"]) == (302, f"/sign-in/?next={card}")
