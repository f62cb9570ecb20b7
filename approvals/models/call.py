from datetime import datetime
from typing import Any

from django.db import models
from django.db.models import Q
from django.urls import reverse

from agents.models import Agent, AgentToken
from connectors.choices import ActionClass
from connectors.models import Connection
from core.durations import milliseconds_between
from core.fields import EncryptedField
from core.ids import ID_LENGTH
from core.jsontext import JsonObject
from core.models import Model, Person


class Status(models.TextChoices):
    PENDING = "pending"
    QUEUED = "queued"
    RUNNING = "running"
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    UNKNOWN = "unknown"
    DENIED = "denied"
    EXPIRED = "expired"
    CANCELLED = "cancelled"


UNSENT = (Status.PENDING, Status.QUEUED)
OPEN = (*UNSENT, Status.RUNNING)

# Agents, people and connections are only ever marked as removed. A constraint would have each call lock their rows.
_UNCHECKED: dict[str, Any] = {"db_constraint": False, "db_index": False}


class CallQuerySet(models.QuerySet["Call"]):
    def with_names(self) -> "CallQuerySet":
        return self.prefetch_related("agent", "person", "connection", "decisions__person")

    def with_deciders(self) -> "CallQuerySet":
        return self.with_names().prefetch_related("connection__panel__approvers", "finding__person")

    def for_listing(self) -> "CallQuerySet":
        return self.with_names().defer(*Call.SEALED_FIELDS)


class Call(Model):
    """One use of an action. Its status changes only through `approvals.states.move`."""

    agent = models.ForeignKey(Agent, models.PROTECT, related_name="calls", **_UNCHECKED)
    person = models.ForeignKey(Person, models.PROTECT, related_name="calls", **_UNCHECKED)
    token = models.ForeignKey(AgentToken, models.DO_NOTHING, related_name="+", **_UNCHECKED)
    run_id = models.CharField(max_length=ID_LENGTH, blank=True)
    # Empty when the agent named a tool that doesn't exist.
    connection = models.ForeignKey(Connection, models.PROTECT, null=True, related_name="calls", **_UNCHECKED)
    action_name = models.CharField(max_length=512)
    action_class = models.CharField(max_length=12, choices=ActionClass, blank=True)

    status = models.CharField(max_length=10, choices=Status)
    # Why it ended as it did, in Doorkeep's own words: never text from the arguments or the result.
    detail = models.TextField(blank=True)
    asked = models.BooleanField(default=False)
    rule = models.TextField(blank=True)
    # Whose approval stands while a second is awaited. The decisions say so too, but not in the inbox's index.
    first_approver = models.ForeignKey(Person, models.PROTECT, null=True, related_name="+", **_UNCHECKED)

    target_digest = models.CharField(max_length=64, blank=True)
    wants_progress = models.BooleanField(default=False)

    # The same for the same agent, person, action and arguments. The call that repeats join has it in `join_key` too.
    fingerprint = models.CharField(max_length=64, blank=True)
    join_key = models.CharField(max_length=64, null=True, blank=True)  # noqa: DJ001

    expires_at = models.DateTimeField(null=True)
    started_at = models.DateTimeField(null=True)
    lease_until = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)
    # Until when the agent is holding a request open for this call, and when it was handed the outcome.
    awaited_until = models.DateTimeField(null=True)
    collected_at = models.DateTimeField(null=True)

    # These come last, because SQLite reads through a long value to reach any column after it.
    # What is sent, less `pins`. After an approver's edit, `proposed_arguments` is what the agent had asked for.
    arguments = EncryptedField(null=True)
    proposed_arguments = EncryptedField(null=True)
    pins = EncryptedField(null=True)
    result = EncryptedField(null=True)

    SEALED_FIELDS = ("arguments", "proposed_arguments", "pins", "result")

    objects = CallQuerySet.as_manager()

    class Meta:
        ordering = ["-id"]
        constraints = [
            models.UniqueConstraint(fields=["join_key"], condition=Q(join_key__isnull=False), name="one_call_to_join")
        ]
        indexes = [
            models.Index(fields=["status", "id"], name="calls_by_status"),
            models.Index(fields=["person", "id"], name="calls_by_person"),
            # After the id comes whatever else a list can be filtered by, so that its count reads no row.
            models.Index(fields=["agent", "id", "status", "asked", "connection", "person"], name="calls_by_agent"),
            models.Index(fields=["connection", "id", "status", "asked"], name="calls_by_connection"),
            models.Index(fields=["status", "id", "asked"], condition=Q(asked=True), name="requests_by_status"),
            models.Index(fields=["id"], condition=Q(asked=True), name="calls_that_asked"),
            models.Index(fields=["agent", "status"], condition=Q(status="pending"), name="pending_calls_by_agent"),
            # The inbox is counted, filtered and grouped from this index alone.
            models.Index(
                fields=[
                    *("status", "id", "expires_at", "first_approver"),
                    *("agent", "person", "connection", "action_name", "action_class"),
                ],
                condition=Q(status="pending"),
                name="pending_calls",
            ),
            models.Index(fields=["fingerprint"], condition=Q(asked=True), name="requests_by_fingerprint"),
            models.Index(
                fields=["agent", "person", "id"],
                condition=Q(asked=True, collected_at=None),
                name="uncollected_requests",
            ),
            models.Index(fields=["run_id"], condition=Q(run_id__gt=""), name="calls_by_run"),
            models.Index(fields=["finished_at"], condition=Q(arguments__isnull=False), name="calls_to_erase"),
        ]

    def __str__(self) -> str:
        return f"{self.action_name} by {self.agent}"

    def get_absolute_url(self) -> str:
        return reverse("admin:approvals_call_change", args=[self.pk])

    @property
    def is_open(self) -> bool:
        return self.status in OPEN

    def is_overdue(self, now: datetime) -> bool:
        deadline = self.lease_until if self.status == Status.RUNNING else self.expires_at
        return self.is_open and deadline is not None and deadline <= now

    @property
    def revision(self) -> int:
        """How often its arguments have been edited. An approval names the revision that its approver saw."""
        return sum(decision.edited for decision in self.decisions.all())

    @property
    def approved_by(self) -> list[Person]:
        return [decision.person for decision in self.decisions.all() if decision.approved and not decision.is_reset]

    @property
    def sent_arguments(self) -> JsonObject | None:
        return None if self.arguments is None else self.arguments | (self.pins or {})

    @property
    def duration_ms(self) -> int | None:
        """The upstream's time, without any wait for a person."""
        return milliseconds_between(self.started_at, self.finished_at)
