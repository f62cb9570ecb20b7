from dataclasses import fields
from datetime import datetime
from typing import Any, Literal

from django.db.models import Prefetch, QuerySet
from django.urls import reverse
from ninja import Query, Router, Status
from pydantic import ConfigDict

from agents import sharing
from connectors import actions, connections, granting, health, instructions
from connectors.choices import StartingPermissions
from connectors.details import Details
from connectors.models import Connection, Grant
from connectors.oauth import setup
from connectors.stdio import commands
from core import install, people
from core.errors import Refused
from core.models import Person
from core.text import clean_line
from doorkeep.api.auth import VIEWER, Request
from doorkeep.api.schema import In, Out, Page, Window, page

router = Router(by_alias=True)


class InstructionsIn(In):
    # Paperclip's clients also send the template that the text came from.
    model_config = ConfigDict(extra="ignore")

    enabled: bool | None = None
    text: str | None = None


class InstructionsOut(Out):
    enabled: bool
    text: str


class OAuthOut(Out):
    client_id: str | None
    scope: str | None
    # A page, since signing in takes a browser.
    sign_in_url: str


class OAuthIn(In):
    shown_as = OAuthOut

    client_id: str | None = None
    client_secret: str | None = None
    scope: str | None = None


class ConnectionOut(Out):
    id: str
    connector: str
    name: str
    url: str
    # For admins only.
    command: list[str] | None
    oauth: OAuthOut | None
    credential_for: Literal["everyone", "personal"] | list[str]
    pinned_arguments: dict[str, Any]
    prefix: str
    config: dict[str, Any]
    agents: Literal["all"] | list[str]
    starting_permissions: str
    agent_instructions: InstructionsOut | None
    timeout_seconds: float
    paused: bool
    # On a personal connection, it is about the caller's own credential.
    status: health.State
    checked_at: datetime | None
    last_error: str | None
    created_at: datetime


class ConnectionChange(In):
    shown_as = ConnectionOut

    connector: str | None = None
    name: str | None = None
    url: str | None = None
    api_key: str | None = None
    headers: dict[str, str] | None = None
    command: str | list[str] | None = None
    environment: dict[str, str] | None = None
    config: dict[str, str | bool] | None = None
    oauth: OAuthIn | None = None
    credential_for: Literal["everyone", "personal"] | list[str] | None = None
    pinned_arguments: dict[str, Any] | None = None
    confirm_shared_workspace: bool = False
    prefix: str | None = None
    agents: Literal["all"] | list[str] | None = None
    starting_permissions: StartingPermissions | None = None
    agent_instructions: InstructionsIn | None = None
    timeout_seconds: float | None = None
    paused: bool | None = None

    def details(self) -> Details:
        named = self.credential_for
        holders = [people.find(name) for name in named] if isinstance(named, list) else named
        oauth = setup.Choices(**dict(self.oauth)) if self.oauth else None
        given = {**dict(self), "is_paused": self.paused, "holders": holders, "oauth": oauth}
        return Details(**{field.name: given[field.name] for field in fields(Details)})

    def guidance(self) -> instructions.Change:
        if self.agent_instructions:
            return instructions.Change(self.agent_instructions.enabled, self.agent_instructions.text)
        return instructions.REMOVE if "agent_instructions" in self.model_fields_set else instructions.KEEP


class NewConnection(ConnectionChange):
    connector: str
    agents: Literal["all"] | list[str]


@router.get("/connections", response=Page[ConnectionOut], auth=VIEWER)
def list_connections(request: Request, window: Query[Window]) -> Any:
    site = install.public_url()
    return page(_live(request.auth), window, lambda connection: _present(connection, request.auth, site))


@router.post("/connections", response={201: ConnectionOut})
def create_connection(request: Request, body: NewConnection) -> Status[ConnectionOut]:
    connection = sharing.connect(
        actor=request.auth,
        connector_key=_key(body.connector),
        details=body.details(),
        guidance=body.guidance(),
        agents=sharing.find_audience(body.agents),
    )
    return Status(201, get_connection(request, connection.pk))


@router.get("/connections/{id}", response=ConnectionOut, auth=VIEWER)
def get_connection(request: Request, id: str) -> ConnectionOut:
    return _present(_live(request.auth).get(pk=id), request.auth, install.public_url())


@router.patch("/connections/{id}", response=ConnectionOut)
def change_connection(request: Request, id: str, body: ConnectionChange) -> ConnectionOut:
    connection = Connection.objects.live().get(pk=id)
    if body.connector is not None and _key(body.connector) != connection.connector_key:
        raise Refused("A connection can't change its connector. Add a new connection instead.")
    agents = None if body.agents is None else sharing.find_audience(body.agents)
    sharing.reconfigure(
        actor=request.auth, connection=connection, details=body.details(), guidance=body.guidance(), agents=agents
    )
    return get_connection(request, id)


@router.delete("/connections/{id}", response={204: None})
def remove_connection(request: Request, id: str) -> Status[None]:
    connections.remove(actor=request.auth, connection=Connection.objects.live().get(pk=id))
    return Status(204, None)


@router.post("/connections/{id}/refresh", response=ConnectionOut)
def refresh_connection(request: Request, id: str) -> ConnectionOut:
    actions.refresh(Connection.objects.live().get(pk=id))
    return get_connection(request, id)


def _key(typed: str) -> str:
    return clean_line(typed).lower()


def _live(person: Person) -> QuerySet[Connection]:
    shared = Prefetch("grants", Grant.objects.filter(owner=None).prefetch_related("people"))
    return Connection.objects.live().prefetch_related("chosen_agents", shared, health.grant_of(person))


def _present_oauth(connection: Connection, site: str) -> OAuthOut:
    saved, tab = connection.oauth, reverse("connection-credentials", args=[connection.pk])
    return OAuthOut(client_id=saved["client_id"] or None, scope=saved["scope"] or None, sign_in_url=site + tab)


def _present(connection: Connection, person: Person, site: str) -> ConnectionOut:
    text, holders = connection.instructions_text, granting.holders_of(connection)
    return ConnectionOut(
        id=connection.pk,
        connector=connection.connector_key,
        name=connection.name,
        url=connection.shown_url,
        command=commands.shown(connection.command) if connection.command and person.is_admin else None,
        oauth=_present_oauth(connection, site) if connection.uses_oauth else None,
        credential_for=holders if isinstance(holders, str) else [holder.username for holder in holders],
        pinned_arguments=connection.pinned_arguments,
        prefix=connection.prefix,
        config=connection.config,
        agents="all" if connection.for_all_agents else [agent.pk for agent in connection.chosen_agents.all()],
        starting_permissions=connection.starting_permissions,
        agent_instructions=InstructionsOut(enabled=connection.instructions_enabled, text=text) if text else None,
        timeout_seconds=connection.timeout_seconds,
        paused=connection.is_paused,
        status=health.state_of(connection, person),
        checked_at=connection.checked_at,
        last_error=connection.last_error or None,
        created_at=connection.created_at,
    )
