from dataclasses import fields
from datetime import datetime
from functools import partial
from typing import Any

from django.db import transaction
from ninja import Query, Router, Status

from agents import profiles
from agents.models import Agent
from core.models import Person
from doorkeep.api.auth import VIEWER, Request
from doorkeep.api.routes.runs import RunOut, present_run
from doorkeep.api.schema import In, Out, Page, Window, page
from runs import queueing, setups
from runs.models import Setup

router = Router(by_alias=True)


class AdapterOut(Out):
    """Only admins get more than `type` and `timeoutSeconds`. Nobody gets a secret."""

    type: str
    timeout_seconds: float
    url: str | None = None
    model: str | None = None
    command: list[str] | None = None
    folder: str | None = None
    has_api_key: bool | None = None
    header_names: list[str] | None = None
    variable_names: list[str] | None = None


class AdapterChange(In):
    """`headers` and `environment` are merged by name, and null removes one."""

    shown_as = AdapterOut

    type: str | None = None
    url: str | None = None
    model: str | None = None
    api_key: str | None = None
    headers: dict[str, str | None] | None = None
    command: str | list[str] | None = None
    folder: str | None = None
    environment: dict[str, str | None] | None = None
    timeout_seconds: float | None = None


class AgentOut(Out):
    id: str
    slug: str
    name: str
    role: str
    instructions: str
    hold_seconds: float
    expiry_seconds: float
    stopped: bool
    adapter: AdapterOut | None
    created_at: datetime


class AgentChange(In):
    shown_as = AgentOut

    name: str | None = None
    role: str | None = None
    instructions: str | None = None
    hold_seconds: float | None = None
    expiry_seconds: float | None = None
    stopped: bool | None = None
    adapter: AdapterChange | None = None

    def profile(self) -> profiles.Profile:
        """It can load the credential scanner, so call it outside a transaction."""
        return profiles.Profile(**self.model_dump(include={field.name for field in fields(profiles.Profile)}))


class NewAgent(AgentChange):
    name: str


@router.get("/agents", response=Page[AgentOut], auth=VIEWER)
def list_agents(request: Request, window: Query[Window]) -> Any:
    return page(Agent.objects.live().select_related("setup"), window, partial(_present, reader=request.auth))


@router.post("/agents", response={201: AgentOut})
def create_agent(request: Request, body: NewAgent) -> Status[AgentOut]:
    profile = body.profile()
    with transaction.atomic():
        agent = profiles.create(actor=request.auth, profile=profile)
        _apply_the_rest(request, agent, body)
    return Status(201, _present(agent, request.auth))


@router.get("/agents/{id}", response=AgentOut, auth=VIEWER)
def get_agent(request: Request, id: str) -> AgentOut:
    return _present(Agent.objects.live().get(pk=id), request.auth)


@router.patch("/agents/{id}", response=AgentOut)
def change_agent(request: Request, id: str, body: AgentChange) -> AgentOut:
    agent, profile = Agent.objects.live().get(pk=id), body.profile()
    with transaction.atomic():
        profiles.update(actor=request.auth, agent=agent, profile=profile)
        _apply_the_rest(request, agent, body)
    return _present(agent, request.auth)


@router.delete("/agents/{id}", response={204: None})
def remove_agent(request: Request, id: str) -> Status[None]:
    profiles.remove(actor=request.auth, agent=Agent.objects.live().get(pk=id))
    return Status(204, None)


@router.post("/agents/{id}/adapter/test", response={201: RunOut})
def try_adapter(request: Request, id: str) -> Status[RunOut]:
    run = queueing.submit_test(person=request.auth, agent=Agent.objects.live().get(pk=id))
    return Status(201, present_run(run, request.auth))


def _apply_the_rest(request: Request, agent: Agent, body: AgentChange) -> None:
    if body.adapter:
        setups.save(actor=request.auth, agent=agent, change=setups.Change(**body.adapter.model_dump()))
    elif "adapter" in body.model_fields_set:
        setups.remove(actor=request.auth, agent=agent)
    if body.stopped is not None:
        profiles.set_stopped(actor=request.auth, agent=agent, stopped=body.stopped)


def _present(agent: Agent, reader: Person) -> AgentOut:
    setup = getattr(agent, "setup", None)
    adapter = _present_adapter(setup, reader) if setup else None
    return AgentOut.of(agent, stopped=agent.stopped_at is not None, adapter=adapter)


def _present_adapter(setup: Setup, reader: Person) -> AdapterOut:
    details = setup.options | {
        "url": setup.shown_url or None,
        "command": setup.shown_command or None,
        "has_api_key": "api_key" in setup.credential,
        "header_names": list(setup.credential.get("headers", {})),
        "variable_names": list(setup.credential.get("environment", {})),
    }
    shown = details if reader.is_admin else {}
    return AdapterOut(type=setup.adapter_key, timeout_seconds=setup.timeout_seconds, **shown)
