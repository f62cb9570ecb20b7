from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import prefetch_related_objects
from ninja import Query, Router
from pydantic import Field, StrictBool

from agents.rules import Span
from approvals import deciders, decisions
from approvals.models import Status
from core.models import Person
from doorkeep.api.auth import OPERATOR, Request
from doorkeep.api.routes.calls import CallFilter, CallOut, page_of_calls, present_call
from doorkeep.api.schema import In, Page

router = Router(by_alias=True, auth=OPERATOR)


class Approval(In):
    arguments: dict[str, Any] | None = Field(default=None, description="Replaces the proposal whole. Leave out pins.")
    always: StrictBool | Span | None = Field(default=None, description='`true` is "forever": until revoked.')
    revision: int | None = Field(
        default=None, description="The one that you read. An edited request needs it, or `arguments`. If stale: 409."
    )


class Denial(In):
    reason: str | None = None


@router.get("/approvals", response=Page[CallOut])
def list_approvals(request: Request, window: Query[CallFilter]) -> Any:
    person = _decider(request)
    requests = deciders.open_requests_for if window.status == Status.PENDING else deciders.requests_for
    return page_of_calls(requests(person), window, person)


@router.get("/approvals/{id}", response=CallOut)
def get_approval(request: Request, id: str) -> CallOut:
    return present_call(deciders.requests_for(_decider(request)).get(pk=id), request.auth)


@router.post("/approvals/{id}/approve", response=CallOut)
def approve(request: Request, id: str, body: Approval = Approval()) -> CallOut:
    always = Span.FOREVER if body.always is True else body.always or None
    call = decisions.approve(
        person=_decider(request), call_id=id, revision=body.revision, arguments=body.arguments, always=always
    )
    prefetch_related_objects([call], "decisions__person")
    return present_call(call, request.auth)


@router.post("/approvals/{id}/deny", response=CallOut)
def deny(request: Request, id: str, body: Denial = Denial()) -> CallOut:
    return present_call(decisions.deny(person=_decider(request), call_id=id, reason=body.reason or ""), request.auth)


def _decider(request: Request) -> Person:
    if not deciders.has_inbox(request.auth):
        raise PermissionDenied(f"This needs the approver role, and yours is {request.auth.role}.")
    return request.auth
