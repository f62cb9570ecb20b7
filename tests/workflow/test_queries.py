from datetime import timedelta

import pytest
from django.db import connection as database
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from agents.models import Agent
from approvals import deciders, decisions, panels
from approvals.models import Call, OwnRequests
from connectors.models import Connection
from core import people
from core.ids import new_id
from core.models import Person
from tests.harness.factories import PersonFactory

pytestmark = pytest.mark.django_db


def request_by(responsible, **panel):
    connection = Connection.objects.create(connector_key="custom", name="Notes")
    panels.change(actor=responsible, connection=connection, **panel)
    return Call.objects.create(
        agent=Agent.objects.create(name="Tester", slug=new_id()),
        person=responsible,
        token_id="",
        connection=connection,
        action_name="add_note",
        arguments={"text": "a"},
        fingerprint=new_id(),
        asked=True,
        status="pending",
        expires_at=timezone.now() + timedelta(hours=1),
    )


def test_more_requests_take_no_more_queries(client):
    reader, first = PersonFactory(role="approver"), PersonFactory(role="approver")
    client.force_login(reader)
    token = {"Authorization": f"Bearer {people.issue_api_token(actor=reader, person=reader)}"}

    def queries_after_adding(count):
        for _ in range(count):
            call = request_by(PersonFactory(role="operator"), approvers=[reader, first], approvals_needed=2)
            decisions.approve(person=first, call_id=call.pk)
        shown = [f"{pk}:0:" for pk in Call.objects.values_list("pk", flat=True)]
        with CaptureQueriesContext(database) as queries:
            assert client.get("/admin/approvals/call/").text.count("<article") == len(shown)
            assert client.get("/admin/approvals/call/updates/", {"shown": shown}).text.count("Approved by") == len(
                shown
            )
            assert client.get("/api/approvals", headers=token).json()["count"] == len(shown)
        return len(queries)

    queries_after_adding(1)
    assert queries_after_adding(1) == queries_after_adding(10)


@pytest.mark.parametrize("own_requests", OwnRequests)
def test_inboxes_notifications_and_decisions_agree_on_who_decides(own_requests):
    everyone = [PersonFactory(role=role) for role in ("viewer", "operator", "approver", "approver", "admin")]
    for responsible in everyone[1:]:
        for chosen in ([], [everyone[2]]):
            call = Call.objects.get(pk=request_by(responsible, approvers=chosen, own_requests=own_requests).pk)
            expected = set(chosen or everyone[2:])
            if own_requests != OwnRequests.IF_APPROVER:
                expected = expected | {responsible} if own_requests == OwnRequests.ALLOWED else expected - {responsible}
            assert set(deciders.deciders_of(call)) == expected
            assert {one for one in everyone if deciders.inbox_of(one).contains(call)} == expected


def test_a_first_approval_stops_counting_when_its_giver_is_no_longer_an_approver():
    first, second = PersonFactory(role="approver"), PersonFactory(role="approver")
    call = request_by(PersonFactory(role="operator"), approvals_needed=2)
    decisions.approve(person=first, call_id=call.pk)
    Person.objects.filter(pk=first.pk).update(role="operator")
    assert decisions.approve(person=second, call_id=call.pk).status == "pending"

    Person.objects.filter(pk=first.pk).update(role="approver")
    assert decisions.approve(person=first, call_id=call.pk).status == "queued"


def test_a_request_changes_trays_with_its_first_approval_and_when_that_is_reset():
    first, second = PersonFactory(role="approver"), PersonFactory(role="approver")
    call = request_by(PersonFactory(role="operator"), approvals_needed=2)

    def trays(reader):
        return deciders.inbox_of(reader).contains(call), deciders.half_approved_by(reader).contains(call)

    decisions.approve(person=first, call_id=call.pk)
    assert (trays(first), trays(second)) == ((False, True), (True, False))
    panels.change(actor=PersonFactory(role="admin"), connection=call.connection, approvers=[first, second])
    assert trays(first) == trays(second) == (True, False)
