"""Cancelling calls that have not been sent."""

from django.db import transaction
from django.db.models import QuerySet

from agents.models import Agent, AgentToken
from approvals import states
from approvals.models import Call, Status
from approvals.models.call import UNSENT
from connectors.models import Connection


@transaction.atomic
def cancel(calls: QuerySet[Call], *, reason: str) -> int:
    # Unsent calls are few. As a plain filter, SQLite would read all that the agent or connection ever had.
    unsent = list(calls.filter(pk__in=Call.objects.filter(status__in=UNSENT)).values_list("pk", flat=True))
    return len(states.move(unsent, Status.CANCELLED, detail=reason))


def on_target_changed(*, connection: Connection, reason: str, **_: object) -> None:
    cancel(connection.calls.all(), reason=reason)


def on_agent_stopped(*, agent: Agent, reason: str, **_: object) -> None:
    cancel(agent.calls.all(), reason=reason)


def on_token_revoked(*, token: AgentToken, **_: object) -> None:
    cancel(Call.objects.filter(token=token), reason="Its token was revoked.")
