"""Prometheus metrics. They are read from the database, so every web process gives the same figures."""

from collections.abc import Iterator

from django.db.models import Count
from django.utils import timezone
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric

from approvals.models import Call, Status
from approvals.models.call import OPEN
from connectors.models import Connection
from doorkeep.operations import presence
from memory import outbox
from runs.models import Run


class Collector:
    def collect(self) -> Iterator[Metric]:
        counts = dict(Call.objects.order_by().values_list("status").annotate(calls=Count("*")))
        settled = CounterMetricFamily("doorkeep_calls", "Calls that have ended, by outcome.", labels=["status"])
        waiting = GaugeMetricFamily("doorkeep_open_calls", "Calls that have not ended.", labels=["status"])
        for status in Status:
            (waiting if status in OPEN else settled).add_metric([status.value], counts.get(status, 0))
        yield from (settled, waiting)

        oldest = Call.objects.filter(status=Status.PENDING).values_list("created_at", flat=True).last()
        age = (timezone.now() - oldest).total_seconds() if oldest else 0
        yield GaugeMetricFamily("doorkeep_oldest_request_seconds", "How long the oldest request has waited.", age)
        yield GaugeMetricFamily("doorkeep_workers", "Workers that are alive.", presence.workers().count())
        yield GaugeMetricFamily("doorkeep_open_runs", "Runs that are queued or running.", Run.objects.open().count())
        recordings = outbox.summary()
        yield GaugeMetricFamily("doorkeep_waiting_recordings", "Recordings not sent yet.", recordings.waiting)
        yield GaugeMetricFamily("doorkeep_failed_recordings", "Recordings that need a retry.", recordings.failed)
        failing = Connection.objects.live().exclude(last_error="").count()
        yield GaugeMetricFamily("doorkeep_failing_connections", "Connections whose last check failed.", failing)
