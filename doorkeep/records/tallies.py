"""Counts of calls and decisions by the hour, quick however many there are.

Once no more calls can be added to an hour, its counts change only when an open call moves on. Open calls are few,
so a stored tally is checked against them, and counted again if they differ. Only a very busy hour's tally may lag.
"""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta

from django.db import connection
from django.db.models import Max, Q
from django.utils import timezone

from approvals.models import Call, Decision, Status
from approvals.models.call import OPEN
from connectors.models import Connection
from doorkeep.records.models import Tally
from doorkeep.records.timeline import first_id_at, seconds_between

HOUR = timedelta(hours=1)
LONGEST_SPAN = timedelta(days=31)
BUSY_HOUR_CALLS = 50_000
BUSY_HOUR_LAG = timedelta(minutes=2)
# In seconds.
WAITS = (10, 60, 600, 3600, 8 * 3600)


def since(start: datetime, *, lag: timedelta = BUSY_HOUR_LAG) -> list[Tally]:
    """A tally for each hour from `start`, which is on the hour in local time, up to and with the present one."""
    now, start, closes_after = timezone.now(), start.astimezone(UTC), HOUR + _longest_delay()
    hours = [start + number * HOUR for number in range((now - start) // HOUR + 1)]

    def is_closed(tally: Tally) -> bool:
        return tally.counted_at > tally.start + closes_after

    stored = Tally.objects.filter(start__gte=start).order_by("start")
    known = {tally.start: tally for tally in stored if _is_busy(tally) and tally.counted_at > now - lag}
    known |= _unchanged([tally for tally in stored if tally.start not in known and is_closed(tally)])
    counted = _count([hour for hour in hours if hour not in known], now)
    _store(tally for tally in counted.values() if is_closed(tally) or _is_busy(tally))
    return [known.get(hour) or counted[hour] for hour in hours]


def this_hour() -> datetime:
    return timezone.localtime().replace(minute=0, second=0, microsecond=0).astimezone(UTC)


def keep_up() -> None:
    """Count ahead of the pages, so that none has to count more than the latest hour or two."""
    Tally.objects.filter(start__lt=this_hour() - LONGEST_SPAN).delete()
    since(this_hour() - LONGEST_SPAN, lag=timedelta(0))


def _is_busy(tally: Tally) -> bool:
    return sum(tally.calls.values()) >= BUSY_HOUR_CALLS


def _unchanged(closed: Sequence[Tally]) -> dict[datetime, Tally]:
    was_open = {tally.start: {s: calls for s, calls in tally.calls.items() if s in OPEN} for tally in closed}
    is_open = _count_calls([hour for hour, calls in was_open.items() if calls], OPEN)
    return {tally.start: tally for tally in closed if was_open[tally.start] == is_open.get(tally.start, {})}


def _longest_delay() -> timedelta:
    """A read has its id from when it began, but its row only from when it ends."""
    longest = Connection.objects.aggregate(seconds=Max("timeout_seconds", default=0))["seconds"]
    return timedelta(seconds=longest, minutes=5)


def _count(hours: Sequence[datetime], now: datetime) -> dict[datetime, Tally]:
    if not hours:
        return {}
    tallies = {
        hour: Tally(start=hour, counted_at=now, calls=calls, decisions=[0] * (len(WAITS) + 1))
        for hour, calls in _count_calls(hours, list(Status)).items()
    }
    first_ids = [first_id_at(hour) for hour in hours]
    for decision_id, call_id in Decision.objects.filter(_during(hours)).order_by().values_list("pk", "call"):
        tally = tallies[hours[bisect_left(first_ids, decision_id) - 1]]
        tally.decisions[bisect_left(WAITS, seconds_between(call_id, decision_id))] += 1
    return tallies


def _during(hours: Sequence[datetime]) -> Q:
    """Hours that follow one another make one range of ids."""
    chosen = set(hours)
    starts = [hour for hour in hours if hour - HOUR not in chosen]
    ends = [hour + HOUR for hour in hours if hour + HOUR not in chosen]
    spans = (Q(pk__gte=first_id_at(start), pk__lt=first_id_at(end)) for start, end in zip(starts, ends, strict=True))
    return Q(*spans, _connector=Q.OR)


def _count_calls(hours: Sequence[datetime], statuses: Sequence[Status]) -> dict[datetime, dict[str, int]]:
    """One statement, in which each count is a range of the index by status."""
    if not hours:
        return {}
    count = f"(SELECT COUNT(*) FROM {Call._meta.db_table} WHERE status = %s AND id >= first_id AND id < end_id)"
    # As parameters, a month of these would take longer to bind than to count.
    edges = ", ".join(f"('{first_id_at(hour)}', '{first_id_at(hour + HOUR)}')" for hour in hours)
    with connection.cursor() as cursor:
        cursor.execute(
            f"WITH hours (first_id, end_id) AS (VALUES {edges}) "
            f"SELECT {', '.join([count] * len(statuses))} FROM hours ORDER BY first_id",
            [status.value for status in statuses],
        )
        rows = cursor.fetchall()
    return {
        hour: {status.value: calls for status, calls in zip(statuses, row, strict=True) if calls}
        for hour, row in zip(hours, rows, strict=True)
    }


def _store(tallies: Iterable[Tally]) -> None:
    """An empty hour is quicker to count than to load."""
    Tally.objects.bulk_create(
        [tally for tally in tallies if tally.calls or any(tally.decisions)],
        update_conflicts=True,
        unique_fields=["start"],
        update_fields=["counted_at", "calls", "decisions"],
    )
