"""Who may decide a request, and who may read what a call holds."""

from django.db.models import Q, QuerySet
from django.utils import timezone

from approvals.models import Call, OwnRequests, Panel, Status
from approvals.models.call import CallQuerySet
from connectors.models import Connection
from core import policy_cache
from core.models import Person, Role
from core.policy_cache import Snapshot


def panel_of(connection: Connection | None) -> Panel:
    return getattr(connection, "panel", None) or Panel(connection=connection)


def admits(panel: Panel, person: Person, *, is_own: bool = False) -> bool:
    """Whether the person decides the panel's requests: those of their own agents, or those of other people's."""
    if person.is_service:
        return False
    if is_own and panel.own_requests != OwnRequests.IF_APPROVER:
        return panel.own_requests == OwnRequests.ALLOWED and person.is_operator
    return person.is_approver and (not panel.chosen or person in panel.chosen)


def may_decide(person: Person, call: Call) -> bool:
    return call.asked and _is_in_remit(person, call)


def may_check(person: Person, call: Call) -> bool:
    """Whether they may say what became of a call that ended `unknown`."""
    return person.is_admin or (person.pk == call.person_id and person.is_operator) or _is_in_remit(person, call)


def may_read_content(person: Person, call: Call) -> bool:
    """Arguments, results and reasons are for the responsible person, the deciders and admins."""
    return person.is_admin or person.pk == call.person_id or may_decide(person, call)


def deciders_of(call: Call) -> list[Person]:
    """Everyone who may decide this request. For many calls, load them `with_deciders`."""
    candidates = possible_approvers() | Person.objects.filter(pk=call.person_id)
    return [person for person in candidates if may_decide(person, call)]


def possible_approvers() -> QuerySet[Person]:
    return Person.objects.filter(role__in=[Role.APPROVER, Role.ADMIN], is_active=True, is_service=False)


def has_inbox(person: Person) -> bool:
    return person.is_approver or any(admits(panel, person, is_own=True) for panel in _panels())


def requests_for(person: Person) -> CallQuerySet:
    """Every call that asked and is, or was, this person's to decide."""
    return Call.objects.filter(_remit(person), asked=True)


def open_requests_for(person: Person) -> CallQuerySet:
    return Call.objects.filter(_remit(person), status=Status.PENDING, expires_at__gt=timezone.now())


def inbox_of(person: Person) -> CallQuerySet:
    """The open requests that wait for this person, and not only for a second approver."""
    return open_requests_for(person).exclude(first_approver=person)


def half_approved_by(person: Person) -> CallQuerySet:
    return open_requests_for(person).filter(first_approver=person)


def unchecked_for(person: Person) -> CallQuerySet:
    unchecked = Call.objects.filter(status=Status.UNKNOWN, finding=None)
    return unchecked if person.is_admin else unchecked.filter(_remit(person) | Q(person=person))


def _is_in_remit(person: Person, call: Call) -> bool:
    return admits(panel_of(call.connection), person, is_own=person.pk == call.person_id)


def _remit(person: Person) -> Q:
    """`admits`, as a filter on calls."""
    panels = _panels()

    def connections(*, is_own: bool) -> Q:
        by_default = admits(Panel(), person, is_own=is_own)
        exceptions = [panel.connection_id for panel in panels if admits(panel, person, is_own=is_own) != by_default]
        return ~Q(connection__in=exceptions) if by_default else Q(connection__in=exceptions)

    own, others = connections(is_own=True), connections(is_own=False)
    # Usually they are the same, and then an index alone can count the calls.
    return own if own == others else (Q(person=person) & own) | (~Q(person=person) & others)


def _panels() -> list[Panel]:
    return policy_cache.current().get(_load_panels)


def _load_panels(snapshot: Snapshot) -> list[Panel]:
    return list(Panel.objects.prefetch_related("approvers"))
