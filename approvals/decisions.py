"""Approving, denying and checking. A decision commits together with the move that it causes."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils import timezone

from agents import rules
from agents.rules import Span
from approvals import deciders, delivery, edits, states
from approvals.models import Call, Decision, Finding, Status
from connectors.choices import ActionClass
from core import audit
from core.errors import Conflict, Refused
from core.jsontext import JsonObject
from core.models import Person
from core.text import clean_text, within


@transaction.atomic
def approve(
    *,
    person: Person,
    call_id: str,
    revision: int | None = None,
    arguments: JsonObject | None = None,
    always: Span | None = None,
) -> Call:
    """`revision` is that of the arguments that the person saw, and `arguments` replace them."""
    call = _lock_pending(person, call_id)
    _refuse_if_unseen(call, revision, arguments)
    edited = arguments is not None and edits.apply(call, arguments)
    if always:
        _allow_always(person, call, always)

    standing = _standing_approvals(call, edited=edited)
    if person in standing:
        raise Conflict("You have already approved this request. It needs a second person.")
    decision = Decision.objects.create(call=call, person=person, approved=True, edited=edited)
    audit.record(person, "call.approved", f"{decision.verb} {call}", call_id=call.pk)

    if len(standing) + 1 >= deciders.panel_of(call.connection).approvals_needed:
        # An approval in the request's last second still leaves a worker the usual time to start it.
        start_by = timezone.now() + timedelta(seconds=settings.START_WITHIN_SECONDS)
        _move(call, Status.QUEUED, expires_at=max(call.expires_at or start_by, start_by))
        delivery.hand_to_workers([(call.pk, call.connection_id)])
    else:
        call.first_approver = person
        call.save(update_fields=["first_approver"])
    return call


@transaction.atomic
def deny(*, person: Person, call_id: str, reason: str = "") -> Call:
    """One denial settles a request, however many approvals it has or needs."""
    call = _lock_pending(person, call_id)
    reason = within(clean_text(reason), 2000, what="A reason", field="reason")
    Decision.objects.create(call=call, person=person, approved=False, reason=reason or None)
    _move(call, Status.DENIED, detail=f"{person} said no.")
    audit.record(person, "call.denied", f"denied {call}", call_id=call.pk)
    return call


@transaction.atomic
def check(*, person: Person, call_id: str, took_effect: bool | None) -> Call:
    """Say what became of a call that ended `unknown`, which takes it out of the inbox."""
    call = _lock(call_id)
    if not deciders.may_check(person, call):
        raise PermissionDenied("This call is not yours to check.")
    if call.status != Status.UNKNOWN:
        raise Conflict(f"Only a call that ended unknown needs checking, and this one's status is {call.status}.")
    finding, is_new = Finding.objects.get_or_create(call=call, defaults={"person": person, "took_effect": took_effect})
    if not is_new:
        raise Conflict(f"{finding.person} has already checked this call.")
    audit.record(person, "call.checked", f"checked {call}, and found that {finding.conclusion}", call_id=call.pk)
    return call


def why_not_always(person: Person, call: Call) -> str:
    """Why the person can't turn this request into an always-allow, or nothing if they can."""
    panel = deciders.panel_of(call.connection)
    if call.action_class == ActionClass.DESTRUCTIVE:
        return "A destructive action can't be always allowed."
    if panel.approvals_needed > 1:
        return "An action that needs two approvals can't be always allowed."
    if not deciders.admits(panel, person):
        return "Always allow covers everyone who uses the agent, so it takes one of the connection's approvers."
    if call.rule:
        return f"Always allow would not stop this from asking, because of a rule: {call.rule}."
    return ""


def _refuse_if_unseen(call: Call, revision: int | None, arguments: JsonObject | None) -> None:
    """An approval that names neither a revision nor arguments is for the agent's own proposal, and for no edit."""
    latest = call.revision
    if revision not in (None, latest):
        raise Conflict("Someone edited the arguments after you saw them. Read the new ones before you approve.")
    if revision is None and arguments is None and latest:
        raise Conflict("Someone edited the arguments. Read the request again, and approve it with its `revision`.")


def _standing_approvals(call: Call, *, edited: bool) -> list[Person]:
    """Whose approvals still count. The others' are reset."""
    given = call.approved_by
    if outdated := [earlier for earlier in given if edited or not deciders.may_decide(earlier, call)]:
        call.decisions.filter(person__in=outdated).update(is_reset=True)
    return [earlier for earlier in given if earlier not in outdated]


def _allow_always(person: Person, call: Call, span: Span) -> None:
    action = edits.offer_of(call).action
    # Saving the rule waits for any change of who decides that is under way. So it comes first, and a refusal undoes it.
    rules.allow_always(actor=person, action=action, agent=call.agent, span=span)
    call.refresh_from_db(fields=["connection"])
    # The class may have risen since the call was made.
    call.action_class = action.action_class
    if reason := why_not_always(person, call):
        raise Refused(reason, field="always")


def _lock(call_id: str) -> Call:
    return Call.objects.select_for_update(of=["self"]).select_related("agent").get(pk=call_id)


def _lock_pending(person: Person, call_id: str) -> Call:
    call = _lock(call_id)
    if not deciders.may_decide(person, call):
        raise PermissionDenied("This request is not yours to decide.")
    if call.status != Status.PENDING:
        raise Conflict(f"This request is no longer open: its status is {call.status}.")
    if call.is_overdue(timezone.now()):
        raise Conflict("This request has expired, and will not run.")
    return call


def _move(call: Call, to: Status, **changes: Any) -> None:
    if not states.move([call.pk], to, **changes):
        raise Conflict("This request is no longer open.")
    call.refresh_from_db(fields=["status", "finished_at", *changes])
