"""A rule's conditions on arguments."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from django.db import models

from core import jsontext
from core.jsontext import JsonObject

# "/tmp/../etc" starts with "/tmp/", and isn't under it.
_CLIMBS_OUT = re.compile(r"(^|[/\\]|%2f|%5c)(\.|%2e){2}([/\\]|%2f|%5c|$)", re.IGNORECASE)


class Operator(models.TextChoices):
    EQUALS = "equals", "is"
    ONE_OF = "one_of", "is one of"
    STARTS_WITH = "starts_with", "starts with"
    GREATER_THAN = "greater_than", "is over"
    LESS_THAN = "less_than", "is under"


def all_hold(conditions: Iterable[JsonObject], arguments: JsonObject) -> bool | None:
    """None when that can't be told: an argument is missing, or of a kind that the condition doesn't fit."""
    outcomes = [_holds(condition, arguments) for condition in conditions]
    if False in outcomes:
        return False
    return None if None in outcomes else True


def describe(condition: JsonObject) -> str:
    shown = ", ".join(jsontext.encode(value).decode() for value in values_of(condition))
    return f"{argument_of(condition)} {Operator(condition['operator']).label} {shown}"


def argument_of(condition: JsonObject) -> str:
    return ".".join(condition["path"])


def values_of(condition: JsonObject) -> list[Any]:
    return condition["value"] if condition["operator"] == Operator.ONE_OF else [condition["value"]]


def kind_of(value: object) -> str | None:
    """The JSON Schema type of a value that a condition can compare."""
    return {str: "string", int: "number", float: "number", bool: "boolean"}.get(type(value))


def _holds(condition: JsonObject, arguments: JsonObject) -> bool | None:
    given = _look_up(condition["path"], arguments)
    kind = kind_of(given)
    wanted = [value for value in values_of(condition) if kind_of(value) == kind]
    if not wanted:
        return None
    match condition["operator"]:
        case Operator.EQUALS | Operator.ONE_OF:
            return given in wanted
        case Operator.STARTS_WITH:
            return None if _may_climb_out(given) else given.startswith(wanted[0])
        case Operator.GREATER_THAN:
            return given > wanted[0]
        case _:
            return given < wanted[0]


def _may_climb_out(text: str) -> bool:
    return (".." in text or "%" in text) and _CLIMBS_OUT.search(text) is not None


def _look_up(path: Sequence[str], arguments: JsonObject) -> Any:
    value: Any = arguments
    for name in path:
        value = value.get(name) if isinstance(value, dict) else None
    return value
