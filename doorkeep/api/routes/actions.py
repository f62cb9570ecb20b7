from typing import Any, Literal

from django.db import transaction
from django.db.models import QuerySet
from ninja import Query, Router
from pydantic import Field

from agents import profiles
from approvals import trials
from connectors import actions
from connectors.choices import ActionClass, Permission
from connectors.models import Action, Connection
from core.text import clean_line
from doorkeep.api.auth import OPERATOR, VIEWER, Request
from doorkeep.api.schema import In, Out, Page, Window, page

router = Router(by_alias=True)


class ActionOut(Out):
    name: str
    exposed_name: str
    action_class: ActionClass = Field(alias="class")
    permission: Permission
    description: str
    review: Literal["new", "changed"] | None


class ActionChange(In):
    shown_as = ActionOut

    permission: Permission | None = None
    action_class: ActionClass | None = Field(None, alias="class")
    reviewed: Literal[True] | None = Field(None, description="Accept the newest definition.")


class Trial(In):
    action: str = Field(description="The upstream's name for it.")
    agent_id: str
    arguments: dict[str, Any] = {}


class TrialOut(Out):
    result: dict[str, Any] = Field(description="The MCP tool result that the agent would get.")


class WholeList(Window):
    limit: int = Field(2000, ge=0, le=5000)


@router.get("/connections/{id}/actions", response=Page[ActionOut], auth=VIEWER)
def list_actions(request: Request, id: str, window: Query[WholeList]) -> Any:
    return page(_actions_of(id), window, _present)


@router.get("/connections/{id}/actions/{path:name}", response=ActionOut, auth=VIEWER)
def get_action(request: Request, id: str, name: str) -> ActionOut:
    return _present(_actions_of(id).get(name=name))


@router.patch("/connections/{id}/actions/{path:name}", response=ActionOut)
def change_action(request: Request, id: str, name: str, body: ActionChange) -> ActionOut:
    action = _actions_of(id).get(name=name)
    with transaction.atomic():
        if body.action_class:
            actions.set_class(actor=request.auth, action=action, action_class=body.action_class)
        if body.reviewed:
            actions.accept(actor=request.auth, action=action)
        if body.permission:
            actions.set_permission(actor=request.auth, actions=[action], permission=body.permission)
    return _present(action)


@router.post("/connections/{id}/tests", response=TrialOut, auth=OPERATOR)
def test_action(request: Request, id: str, body: Trial) -> TrialOut:
    """Really call the action, as the agent would for the caller. A request that this opens is not waited for."""
    action = _actions_of(id).get(name=clean_line(body.action))
    agent = profiles.find(body.agent_id)
    return TrialOut(result=trials.run(person=request.auth, agent=agent, action=action, arguments=body.arguments))


def _actions_of(connection_id: str) -> QuerySet[Action]:
    return Connection.objects.live().get(pk=connection_id).actions.filter(is_withdrawn=False)


def _present(action: Action) -> ActionOut:
    return ActionOut.of(action, review="new" if action.is_new else "changed" if action.needs_review else None)
