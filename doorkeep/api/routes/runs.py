from datetime import datetime
from functools import partial
from typing import Any

from ninja import Query, Router, Status
from pydantic import Field

from agents import profiles
from core.models import Person
from core.text import clean_line
from doorkeep.api.auth import OPERATOR, VIEWER, Request
from doorkeep.api.schema import In, Out, Page, Window, page
from runs import cancelling, events, models, queueing
from runs.models import Mode, Run, Thread, Trigger

router = Router(by_alias=True, auth=VIEWER)


class WorkItem(In):
    key: str
    title: str = ""


class NewRun(In):
    agent_id: str
    input: str
    mode: Mode = Mode.CHAT
    thread_id: str | None = None
    work_item: WorkItem | None = None


class RunOut(Out):
    id: str
    thread_id: str
    agent_id: str
    person: str
    mode: Mode
    trigger: Trigger
    status: models.Status
    input: str
    work_item: dict[str, str] | None
    output: str | None = Field(description="While a model is answering, its reply so far.")
    detail: str | None = Field(description="Why it failed or was cancelled.")
    agent_error: str | None = Field(description="What the agent said as it failed. Only admins get it.")
    call_ids: list[str] = Field(description="The requests whose outcomes it brought to the agent.")
    created_at: datetime
    started_at: datetime | None
    finished_at: datetime | None


class EventOut(Out):
    type: str
    data: dict[str, Any]
    created_at: datetime


class RunFilter(Window):
    status: models.Status | None = None
    agent_id: str | None = Field(None, alias="agentId")
    thread_id: str | None = Field(None, alias="threadId")


@router.get("/runs", response=Page[RunOut])
def list_runs(request: Request, window: Query[RunFilter]) -> Any:
    wanted = window.model_dump(exclude={"limit", "offset"}, exclude_none=True)
    runs = Run.objects.visible_to(request.auth).filter(**wanted).prefetch_related("person")
    return page(runs, window, partial(present_run, reader=request.auth))


@router.post("/runs", response={201: RunOut}, auth=OPERATOR)
def create_run(request: Request, body: NewRun) -> Status[RunOut]:
    person = request.auth
    run = queueing.submit(
        person=person,
        agent=profiles.find(body.agent_id),
        text=body.input,
        mode=body.mode,
        thread=Thread.objects.visible_to(person).get(pk=clean_line(body.thread_id)) if body.thread_id else None,
        work_item=body.work_item.model_dump() if body.work_item else None,
    )
    run.person = person
    return Status(201, present_run(run, person))


@router.get("/runs/{id}", response=RunOut)
def get_run(request: Request, id: str) -> RunOut:
    return present_run(_find(request, id), request.auth)


@router.get("/runs/{id}/events", response=Page[EventOut])
def list_events(request: Request, id: str, window: Query[Window]) -> Any:
    return page(events.timeline(_find(request, id)), window, EventOut.of)


@router.post("/runs/{id}/cancel", response=RunOut, auth=OPERATOR)
def cancel_run(request: Request, id: str) -> RunOut:
    run = _find(request, id)
    cancelling.cancel(actor=request.auth, run=run)
    return present_run(run, request.auth)


@router.post("/runs/{id}/retry", response={201: RunOut}, auth=OPERATOR)
def retry_run(request: Request, id: str) -> Status[RunOut]:
    return Status(201, present_run(queueing.retry(person=request.auth, run=_find(request, id)), request.auth))


def present_run(run: Run, reader: Person) -> RunOut:
    agent_error = run.agent_error if reader.is_admin else None
    return RunOut.of(run, person=run.person.username, detail=run.detail or None, agent_error=agent_error)


def _find(request: Request, run_id: str) -> Run:
    return Run.objects.visible_to(request.auth).select_related("person").get(pk=run_id)
