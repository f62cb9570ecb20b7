"""What a connection's pages show without their views knowing: its header, and its rules."""

import shlex

from django import template

from agents import rules
from agents.models import Rule
from connectors import granting, health
from connectors.models import Connection
from connectors.stdio import commands
from core.models import Person

register = template.Library()
register.filter("state_for", health.state_of)
register.filter("rules_of", rules.of_connection)


@register.filter
def connectable_by(connection: Connection, person: Person) -> bool:
    return granting.may_connect(actor=person, connection=connection, owner=person if connection.is_personal else None)


@register.filter
def address_for(connection: Connection, person: Person) -> str:
    if connection.command:
        return shlex.join(commands.shown(connection.command)) if person.is_admin else "A program on this machine"
    return connection.shown_url


@register.filter
def actions_with_rules(connection: Connection) -> set[str]:
    return set(rules.of_connection(connection).values_list("action", flat=True))


@register.filter
def why_lapsed(rule: Rule) -> str:
    return rule.why_lapsed(rule.action)
