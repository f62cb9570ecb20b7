"""Choosing who decides a connection's requests."""

from collections.abc import Sequence

from django.db import transaction

from agents import rules
from approvals import deciders
from approvals.models import Decision, OwnRequests, Panel, Status
from connectors.models import Connection
from core import audit, policy_cache
from core.errors import Refused
from core.models import Person


@transaction.atomic
def change(
    *,
    actor: Person,
    connection: Connection,
    approvers: Sequence[Person] | None = None,
    approvals_needed: int | None = None,
    own_requests: OwnRequests | None = None,
) -> Panel:
    """None leaves a part as it is. Open requests follow the new panel, and their approvals so far are reset."""
    panel, _ = Panel.objects.select_for_update().get_or_create(connection=connection)
    before = _for_audit(panel)
    if approvers is not None:
        if unfit := [person for person in approvers if not deciders.admits(Panel(), person)]:
            raise Refused(f"{unfit[0]} doesn't have the approver role.", field="approvers")
        panel.approvers.set(approvers)
        del panel.chosen
    panel.approvals_needed = approvals_needed or panel.approvals_needed
    panel.own_requests = own_requests or panel.own_requests
    if len(panel.chosen) == 1 and panel.approvals_needed == 2 and panel.own_requests != OwnRequests.ALLOWED:
        raise Refused("Two approvals need two people. Choose another approver.", field="approvers")
    if (after := _for_audit(panel)) == before:
        return panel

    panel.save()
    policy_cache.changed()
    open_requests = connection.calls.filter(status=Status.PENDING)
    # The requests come first, which waits for any approval that is under way.
    open_requests.update(first_approver=None)
    Decision.objects.filter(call__in=open_requests).update(is_reset=True)
    audit.record_change(actor, "connection.changed", f"changed {panel}", before=before, after=after)
    if panel.approvals_needed > 1:
        for rule in rules.always_allowed(rules.of_connection(connection)):
            rules.remove(actor=actor, rule=rule)
    return panel


def shortfall(panel: Panel) -> str:
    """Which requests can't get their approvals from the people there are today, if any."""
    count = sum(deciders.admits(panel, person) for person in deciders.possible_approvers())
    if count < panel.approvals_needed:
        return "Too few people can approve, so requests may wait until they expire. Choose or invite more approvers."
    if count == panel.approvals_needed and panel.own_requests == OwnRequests.BARRED:
        return "There are too few other approvers for an approver's own requests. Choose or invite one more."
    return ""


def _for_audit(panel: Panel) -> dict[str, object]:
    return {
        "Approvers": ", ".join(person.username for person in panel.chosen) or "Every approver and admin",
        "Approvals needed": panel.approvals_needed,
        "People decide their own requests": OwnRequests(panel.own_requests).label,
    }
