from datetime import datetime
from typing import Any

from ninja import Query, Router
from pydantic import Field

from approvals import deciders, decisions
from approvals.models import Call, Status
from approvals.models.call import CallQuerySet
from core.models import Person
from doorkeep.api.auth import OPERATOR, VIEWER, Request
from doorkeep.api.schema import In, Out, Page, Window

router = Router(by_alias=True, auth=VIEWER)


class DecisionOut(Out):
    person: str
    approved: bool
    edited: bool
    is_reset: bool
    reason: str | None
    created_at: datetime


class FindingOut(Out):
    person: str
    took_effect: bool | None
    created_at: datetime


class CallOut(Out):
    """`arguments`, `result` and reasons are null for those who may not read them, and once they are erased."""

    id: str
    status: Status
    action: str
    action_class: str = Field(alias="class")
    connection_id: str | None
    agent_id: str
    person: str
    run_id: str | None
    asked: bool
    rule: str | None
    detail: str | None
    arguments: dict[str, Any] | None
    proposed_arguments: dict[str, Any] | None
    pinned_arguments: dict[str, Any] | None
    result: dict[str, Any] | None = Field(description="Left out of lists.")
    revision: int = Field(description="How often the arguments have been edited.")
    approvals_missing: int | None = Field(description="How many more it needs, while it is pending.")
    decisions: list[DecisionOut]
    finding: FindingOut | None = Field(description="What a person found, for a call that ended unknown.")
    created_at: datetime
    expires_at: datetime | None
    finished_at: datetime | None
    duration_ms: int | None


class Check(In):
    took_effect: bool | None = None


class CallFilter(Window):
    status: Status | None = None
    agent_id: str | None = Field(None, alias="agentId")
    connection_id: str | None = Field(None, alias="connectionId")
    checked: bool | None = Field(None, description="Only calls that ended unknown, and have or have not been checked.")

    def narrow(self, calls: CallQuerySet) -> CallQuerySet:
        if self.checked is not None:
            calls = calls.filter(status=Status.UNKNOWN, finding__isnull=not self.checked)
        return calls.filter(**self.model_dump(exclude={"limit", "offset", "checked"}, exclude_none=True))


@router.get("/calls", response=Page[CallOut])
def list_calls(request: Request, window: Query[CallFilter]) -> Any:
    return page_of_calls(Call.objects.all(), window, request.auth)


@router.get("/calls/{id}", response=CallOut)
def get_call(request: Request, id: str) -> CallOut:
    return present_call(Call.objects.get(pk=id), request.auth)


@router.post("/calls/{id}/check", response=CallOut, auth=OPERATOR)
def check_call(request: Request, id: str, body: Check = Check()) -> CallOut:
    return present_call(decisions.check(person=request.auth, call_id=id, took_effect=body.took_effect), request.auth)


def page_of_calls(calls: CallQuerySet, window: CallFilter, reader: Person) -> dict[str, object]:
    """Ids are counted and chosen in an index alone. Stopping at the count spares a search to the index's end."""
    ids = window.narrow(calls).values("pk")
    count = ids.count()
    shown = Call.objects.filter(pk__in=ids[window.offset : min(window.offset + window.limit, count)])
    return {"items": [present_call(call, reader) for call in shown.with_deciders().defer("result")], "count": count}


def present_call(call: Call, reader: Person) -> CallOut:
    may_read = deciders.may_read_content(reader, call)
    has_result = may_read and "result" not in call.get_deferred_fields()
    missing = deciders.panel_of(call.connection).approvals_needed - len(call.approved_by)
    finding = getattr(call, "finding", None)
    decided = [
        DecisionOut.of(decision, person=decision.person.username, reason=decision.reason if may_read else None)
        for decision in call.decisions.all()
    ]
    return CallOut.of(
        call,
        action=call.action_name,
        person=call.person.username,
        run_id=call.run_id or None,
        rule=call.rule or None,
        detail=call.detail or None,
        arguments=call.arguments if may_read else None,
        proposed_arguments=call.proposed_arguments if may_read else None,
        pinned_arguments=call.pins if may_read else None,
        result=call.result if has_result else None,
        approvals_missing=missing if call.status == Status.PENDING else None,
        decisions=decided,
        finding=finding and FindingOut.of(finding, person=finding.person.username),
    )
