from tests.workflow.desk import refusal


def edited_once(desk):
    desk.decide_by(approvalsNeeded=2)
    call_id = desk.ask(amount=5)
    desk.approver.approve(call_id, arguments={"amount": 900})
    return call_id


def test_a_plain_approval_never_covers_someone_elses_edit(embedded_desk):
    call_id = edited_once(embedded_desk)
    status, detail = refusal(embedded_desk.admin, call_id)
    assert (status, "revision" in detail) == (409, True)
    assert (embedded_desk.record(call_id)["approvalsMissing"], embedded_desk.sent) == (1, [])


def test_naming_the_edited_arguments_approves_them(embedded_desk):
    call_id = edited_once(embedded_desk)
    embedded_desk.admin.approve(call_id, arguments={"amount": 900})
    embedded_desk.admin.settled(call_id)
    assert embedded_desk.sent == [{"amount": 900}]


def test_two_plain_approvals_send_the_agents_own_proposal(embedded_desk):
    embedded_desk.decide_by(approvalsNeeded=2)
    call_id = embedded_desk.ask(amount=5)
    embedded_desk.approver.approve(call_id)
    embedded_desk.admin.approve(call_id)
    embedded_desk.admin.settled(call_id)
    assert embedded_desk.sent == [{"amount": 5}]
