"""The caller's own long-term memory. No role reaches another person's."""

from datetime import datetime
from typing import Any, Literal

from ninja import Query, Router, Status
from pydantic import Field

from agents.models import Agent
from core.text import clean_line
from doorkeep.api.auth import ADMIN, VIEWER, Request
from doorkeep.api.schema import In, Out, Page, Window, page
from memory import configuration, facts, forgetting, policy, recall, remarks
from memory.models import Forgetting, Recording, Scope

router = Router(by_alias=True, auth=VIEWER)


class FactOut(Out):
    id: str
    text: str
    created_at: datetime | None
    thread_id: str | None


class RemarkOut(Out):
    text: str
    created_at: datetime
    thread_id: str
    status: str


class RememberedThread(Out):
    thread_id: str
    agent_id: str
    created_at: datetime


class Prompt(In):
    prompt: str


class Preview(Out):
    text: str
    status: str
    approx_tokens: int
    truncated: bool
    error: str | None = None


class NewForgetting(In):
    scope: Scope
    id: str = Field("", description="The fact's or the thread's.")
    confirm: Literal[True]


class ForgettingOut(Out):
    id: str
    scope: Scope
    status: str
    remains: list[str]
    error: str
    created_at: datetime


class AgentMemory(Out):
    enabled: bool


class AgentMemoryChange(In):
    enabled: bool


@router.get("/memory/facts", response=Page[FactOut])
def list_facts(request: Request, window: Query[Window], search: str = "") -> Any:
    found = facts.about(request.auth, search=search, limit=window.limit, offset=window.offset)
    return {"items": [FactOut.of(fact) for fact in found.facts], "count": found.total}


@router.get("/memory/remarks", response=Page[RemarkOut])
def list_remarks(request: Request, window: Query[Window]) -> Any:
    return page(remarks.recent(request.auth.pk).select_related("session"), window, _present_remark)


@router.get("/memory/threads", response=Page[RememberedThread])
def list_remembered_threads(request: Request, window: Query[Window]) -> Any:
    return page(facts.threads_of(request.auth), window, RememberedThread.of)


@router.post("/memory/preview", response=Preview)
def preview_recall(request: Request, body: Prompt) -> Preview:
    recalled = recall.preview(request.auth, body.prompt)
    return Preview(text=recalled.text, **recalled.event[1])


@router.post("/memory/forgettings", response={202: ForgettingOut})
def forget(request: Request, body: NewForgetting) -> Status[ForgettingOut]:
    return Status(202, _present(forgetting.forget(request.auth, body.scope, clean_line(body.id))))


@router.get("/memory/forgettings", response=Page[ForgettingOut])
def list_forgettings(request: Request, window: Query[Window]) -> Any:
    return page(request.auth.forgettings.all(), window, _present)


@router.get("/memory/forgettings/{id}", response=ForgettingOut)
def get_forgetting(request: Request, id: str) -> ForgettingOut:
    return _present(request.auth.forgettings.get(pk=id))


@router.get("/agents/{id}/memory", response=AgentMemory)
def get_agent_memory(request: Request, id: str) -> AgentMemory:
    return AgentMemory(enabled=not policy.has_opted_out(Agent.objects.live().get(pk=id).pk))


@router.patch("/agents/{id}/memory", response=AgentMemory, auth=ADMIN)
def change_agent_memory(request: Request, id: str, body: AgentMemoryChange) -> AgentMemory:
    configuration.set_opt_out(actor=request.auth, agent=Agent.objects.live().get(pk=id), has_opted_out=not body.enabled)
    return get_agent_memory(request, id)


def _present_remark(recording: Recording) -> RemarkOut:
    return RemarkOut.of(recording, text=recording.remark, thread_id=recording.session.thread_id)


def _present(done: Forgetting) -> ForgettingOut:
    return ForgettingOut.of(done, remains=done.report)
