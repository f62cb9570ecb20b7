from datetime import datetime
from typing import Any

from django.db.models import QuerySet
from ninja import Query, Router, Status
from pydantic import Field

from agents import conditions, profiles, rules
from agents.conditions import Operator
from agents.models import Agent, Rule
from connectors.choices import Permission
from connectors.models import Connection
from core.errors import Refused
from core.jsontext import JsonObject
from core.models import Role
from core.text import clean_line
from doorkeep.api.auth import VIEWER, PersonToken, Request
from doorkeep.api.schema import In, Out, Page, Window, page

router = Router(by_alias=True)


class Condition(In):
    argument: str = Field(description="A nested one has dots in its name.")
    operator: Operator
    value: Any = Field(description="Text, a number, true or false. For one_of, a list of them.")


class RuleIn(In):
    action: str = Field(description="The upstream's name for it.")
    permission: Permission
    agent_id: str | None = Field(None, description="Without one, the rule is for all agents.")
    conditions: list[Condition] = []


class RuleOut(Out):
    id: str
    action: str
    permission: Permission
    agent_id: str | None
    conditions: list[Condition]
    text: str
    always_allow: bool
    expires_at: datetime | None
    lapsed: str | None = Field(description="What ended an always-allow before its time.")


class RuleChange(In):
    shown_as = RuleOut

    permission: Permission | None = None
    agent_id: str | None = None
    conditions: list[Condition] | None = None


@router.get("/connections/{id}/rules", response=Page[RuleOut], auth=VIEWER)
def list_rules(request: Request, id: str, window: Query[Window]) -> Any:
    return page(_rules_of(id), window, _present)


@router.post("/connections/{id}/rules", response={201: RuleOut})
def add_rule(request: Request, id: str, body: RuleIn) -> Status[RuleOut]:
    connection = Connection.objects.live().get(pk=id)
    action = connection.actions.filter(name=clean_line(body.action), is_withdrawn=False).first()
    if action is None:
        raise Refused(f"{connection} has no action “{body.action[:128]}”.")
    written = [condition.model_dump() for condition in body.conditions]
    agent = _agent(body.agent_id)
    rule = rules.save(actor=request.auth, action=action, agent=agent, permission=body.permission, conditions=written)
    return Status(201, _present(rule))


@router.get("/connections/{id}/rules/{rule_id}", response=RuleOut, auth=VIEWER)
def get_rule(request: Request, id: str, rule_id: str) -> RuleOut:
    return _present(_rules_of(id).get(pk=rule_id))


@router.patch("/connections/{id}/rules/{rule_id}", response=RuleOut)
def change_rule(request: Request, id: str, rule_id: str, body: RuleChange) -> RuleOut:
    rule = _rules_of(id).get(pk=rule_id)
    changed = rules.save(
        actor=request.auth,
        action=rule.action,
        agent=_agent(body.agent_id) if "agent_id" in body.model_fields_set else rule.agent,
        permission=Permission(body.permission or rule.permission),
        conditions=_as_written(rule) if body.conditions is None else [one.model_dump() for one in body.conditions],
        replacing=rule,
    )
    return _present(changed)


@router.delete("/connections/{id}/rules/{rule_id}", response={204: None}, auth=PersonToken(Role.APPROVER))
def remove_rule(request: Request, id: str, rule_id: str) -> Status[None]:
    rules.remove(actor=request.auth, rule=_rules_of(id).get(pk=rule_id))
    return Status(204, None)


def _rules_of(connection_id: str) -> QuerySet[Rule]:
    return rules.of_connection(Connection.objects.live().get(pk=connection_id))


def _agent(agent_id: str | None) -> Agent | None:
    return None if agent_id is None else profiles.find(agent_id)


def _as_written(rule: Rule) -> list[JsonObject]:
    return [
        {"argument": conditions.argument_of(one), "operator": Operator(one["operator"]), "value": one["value"]}
        for one in rule.conditions
    ]


def _present(rule: Rule) -> RuleOut:
    return RuleOut(
        id=rule.pk,
        action=rule.action.name,
        permission=Permission(rule.permission),
        agent_id=rule.agent_id,
        conditions=[Condition(**condition) for condition in _as_written(rule)],
        text=rule.wording,
        always_allow=rule.is_always_allow,
        expires_at=rule.expires_at,
        lapsed=rule.why_lapsed(rule.action) or None,
    )
