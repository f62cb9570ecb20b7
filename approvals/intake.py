"""Storing calls: the record of one that is over, or a new one that waits, unless it joins an earlier one."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from approvals import delivery
from approvals.models import Call, Status
from approvals.signals import requests_opened
from core import jsontext
from core.crypto import keys
from core.db import rows
from core.db.batch import Batch
from core.policy_cache import Snapshot

JOIN_WHILE_UNCOLLECTED = timedelta(hours=1)
JOIN_AFTER_COLLECTION = timedelta(seconds=60)


async def record(call: Call) -> None:
    """Commit the record of a call that is already over."""
    await _records.submit(call)


async def admit(call: Call) -> Call | None:
    """The stored call: this one, or the earlier one that it repeats. None when the agent has too many pending."""
    return await _admissions.submit(call)


def fingerprint(call: Call) -> str:
    identity = [call.agent_id, call.person_id, call.connection_id, call.action_name, call.arguments, call.pins]
    return keys().fingerprint(jsontext.canonical(identity))


def fingerprint_again() -> None:
    """After the secret is replaced, so that repeats still join their requests."""
    for call in Call.objects.filter(join_key__isnull=False).defer("result").iterator():
        if call.proposed_arguments is not None:
            call.arguments = call.proposed_arguments
        Call.objects.filter(pk=call.pk).update(fingerprint=fingerprint(call), join_key=fingerprint(call))


def find_repeated(call: Call) -> Call | None:
    earlier = Call.objects.filter(join_key=fingerprint(call)).defer(*Call.SEALED_FIELDS).order_by().first()
    return earlier if earlier and _can_be_joined(earlier, timezone.now()) else None


def actions_with_requests(snapshot: Snapshot) -> set[tuple[str | None, str]]:
    """Actions whose calls may be repeats of a request, though the action no longer asks.

    It can only have stopped asking through a change of policy, so this is read once for each version.
    """
    # With DISTINCT, SQLite would go through every call in the order of its connection.
    return set(Call.objects.filter(join_key__isnull=False).order_by().values_list("connection", "action_name"))


def release_join_keys() -> None:
    """Only tidies up: whether a call can be joined is judged again at each repeat."""
    over = Call.objects.filter(join_key__isnull=False, finished_at__lt=timezone.now() - JOIN_WHILE_UNCOLLECTED * 2)
    with transaction.atomic():
        over.update(join_key=None)


def _can_be_joined(call: Call, now: datetime) -> bool:
    if not call.asked:
        return call.status == Status.RUNNING
    if call.finished_at is None:
        return True
    if call.collected_at:
        return now < call.collected_at + JOIN_AFTER_COLLECTION
    return now < call.finished_at + JOIN_WHILE_UNCOLLECTED


def _insert_records(calls: Sequence[Call]) -> list[None]:
    with rows.without_disk_flush():
        rows.insert(calls)
    return [None] * len(calls)


@transaction.atomic
def _admit_all(calls: Sequence[Call]) -> list[Call | None]:
    now = timezone.now()
    earlier = {call.fingerprint: call for call in rows.select(Call, "join_key", [call.fingerprint for call in calls])}
    fresh: list[Call] = []

    def admit_one(call: Call) -> Call | None:
        if repeated := earlier.pop(call.fingerprint, None):
            if _can_be_joined(repeated, now):
                return earlier.setdefault(call.fingerprint, repeated)
            Call.objects.filter(pk=repeated.pk).update(join_key=None)
        if call.asked:
            if _pending_count(call, fresh) >= settings.MAX_PENDING_PER_AGENT:
                return None
            # Unique, so of two processes that store the same request, one fails, tries again and joins.
            call.join_key = call.fingerprint
            earlier[call.fingerprint] = call
        fresh.append(call)
        return call

    admitted = [admit_one(call) for call in calls]
    if fresh:
        rows.insert(fresh)
        delivery.hand_to_workers([(call.pk, call.connection_id) for call in fresh if not call.asked])
    if requests := [call.pk for call in fresh if call.asked]:
        requests_opened.send(Call, call_ids=requests)
    return admitted


def _pending_count(call: Call, unsaved: Sequence[Call]) -> int:
    saved = Call.objects.filter(status=Status.PENDING, agent=call.agent_id, expires_at__gt=timezone.now()).count()
    return saved + sum(other.asked and other.agent_id == call.agent_id for other in unsaved)


_records = Batch(_insert_records)
_admissions = Batch(_admit_all)
