"""Which agents have a connection."""

from collections.abc import Collection
from typing import Literal

from django.db import transaction

from agents import profiles
from agents.models import Agent
from connectors import checking, connections, instructions
from connectors.details import Details
from connectors.models import Connection
from core import audit
from core.models import Person

# "all" includes agents that are added later.
Audience = Literal["all"] | list[Agent]


def find_audience(ids: Literal["all"] | Collection[str]) -> Audience:
    return "all" if ids == "all" else profiles.find_all(ids, field="agents")


def connect(
    *, actor: Person, connector_key: str, details: Details, guidance: instructions.Change, agents: Audience
) -> Connection:
    """Prove a new connection, then save it together with who may use it."""
    checked = checking.check_new(connections.offered(connector_key), details, guidance)
    with transaction.atomic():
        connection = connections.create(actor=actor, checked=checked)
        share(actor=actor, connection=connection, agents=agents)
    return connection


def reconfigure(
    *,
    actor: Person,
    connection: Connection,
    details: Details,
    guidance: instructions.Change = instructions.KEEP,
    agents: Audience | None = None,
) -> None:
    """Make all of these changes, or none of them."""
    checked = checking.check_change(connection, details, actor=actor)
    # Scanning text for credentials can be slow at first, so it happens before the transaction too.
    guidance = guidance.cleaned(connection)
    with transaction.atomic():
        connections.update(actor=actor, before=connection, checked=checked)
        if guidance != instructions.KEEP:
            instructions.save(actor=actor, connection=connection, change=guidance)
        if agents is not None:
            share(actor=actor, connection=connection, agents=agents)


@transaction.atomic
def share(*, actor: Person, connection: Connection, agents: Audience) -> None:
    before = describe(connection)
    connection.for_all_agents = agents == "all"
    connection.save(update_fields=["for_all_agents"])
    connection.chosen_agents.set([] if agents == "all" else agents)
    summary = f"changed which agents can use {connection}"
    after = describe(connection)
    audit.record_change(actor, "connection.changed", summary, before={"Agents": before}, after={"Agents": after})


def describe(connection: Connection) -> str:
    if connection.for_all_agents:
        return "All agents"
    return ", ".join(agent.name for agent in connection.chosen_agents.all()) or "No agents"
