"""Adding, changing and removing a connection's rules. They are listed on its Permissions tab."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from agents import condition_input, conditions, rules
from agents.conditions import Operator
from agents.models import Agent, Rule
from connectors.choices import Permission
from connectors.models import Action, Connection
from core.errors import Refused
from core.jsontext import JsonObject
from core.models import Role
from core.text import clean_line, clean_text
from doorkeep.pages.access import Request, page
from doorkeep.pages.forms import refusals_shown_on
from doorkeep.pages.forms.widgets import Choices, LongSelect

_EMPTY_ROW = ("", Operator.EQUALS.value, "")


class RuleForm(forms.Form):
    action = forms.ModelChoiceField(Action.objects.none(), empty_label="Choose an action", widget=LongSelect)
    agent = forms.ModelChoiceField(
        Agent.objects.live().only("name"), empty_label="All agents", required=False, widget=LongSelect
    )
    permission = forms.ChoiceField(choices=Permission.choices, widget=Choices, initial=Permission.ASK.value)

    def __init__(self, connection: Connection, data: Any, rule: Rule | None, action_id: str | None) -> None:
        chosen = {"action": rule.action_id, "agent": rule.agent_id, "permission": rule.permission} if rule else {}
        super().__init__(data, initial={"action": action_id} | chosen)
        self.actions = connection.actions.filter(is_withdrawn=False)
        self.fields["action"].queryset = self.actions.only("name", "connection")  # type: ignore[attr-defined]
        if data:
            self.rows = list(zip(*map(data.getlist, ("argument", "operator", "value")), strict=False))
        else:
            self.rows = [_as_row(condition) for condition in rule.conditions] if rule else []
        self.rows = self.rows or [_EMPTY_ROW]

    @property
    def has_room(self) -> bool:
        return len(self.rows) < rules.MOST_CONDITIONS

    def chosen_action(self) -> Action | None:
        return self.actions.filter(pk=clean_line(self["action"].value() or "")).first()

    def conditions(self, action: Action) -> list[JsonObject]:
        return [_from_row(action, *row) for row in self.rows if clean_text(row[0] + row[2])]


@page(Role.ADMIN)
def edit(request: Request, connection_id: str, rule_id: str | None = None) -> HttpResponse:
    connection = Connection.objects.live().get(pk=connection_id)
    rule = rules.of_connection(connection).get(pk=rule_id) if rule_id else None
    form = RuleForm(connection, request.POST or None, rule, request.GET.get("action"))
    action = form.chosen_action()
    if "redraw" in request.POST:
        form.rows.append(_EMPTY_ROW)
        form.errors.clear()
    elif form.is_valid() and action:
        with refusals_shown_on(form):
            rules.save(
                actor=request.user,
                action=action,
                agent=form.cleaned_data["agent"],
                permission=Permission(form.cleaned_data["permission"]),
                conditions=form.conditions(action),
                replacing=rule,
            )
            messages.success(request, "The rule is saved.")
            return _back_to(connection)
    context = {
        "connection": connection,
        "rule": rule,
        "form": form,
        "operators": Operator.choices,
        "argument_names": [name for name, found in condition_input.arguments_of(action).items() if found.kinds]
        if action
        else [],
    }
    return render(request, "connectors/rule.html", context)


@page(Role.APPROVER)
@require_POST
def remove(request: Request, connection_id: str) -> HttpResponse:
    connection = Connection.objects.live().get(pk=connection_id)
    # One that has just lapsed, or that someone else removed, is gone as asked.
    for rule in rules.of_connection(connection).filter(pk=clean_line(request.POST.get("rule", ""))):
        rules.remove(actor=request.user, rule=rule)
        messages.success(request, f"“{rule}” no longer applies to {rule.action}.")
    return _back_to(connection)


def _as_row(condition: JsonObject) -> tuple[str, str, str]:
    return conditions.argument_of(condition), condition["operator"], condition_input.value_as_text(condition)


def _from_row(action: Action, argument: str, operator: str, text: str) -> JsonObject:
    if operator not in Operator.values:
        raise Refused("Choose a comparison for each condition.")
    parts: JsonObject = {"argument": argument, "operator": Operator(operator)}
    return parts | {"value": condition_input.value_from_text(action, text=text, **parts)}


def _back_to(connection: Connection) -> HttpResponse:
    return redirect(f"{connection.get_absolute_url()}#rules")


urlpatterns = [
    path("connectors/<connection_id>/rules/add/", edit, name="rule-add"),
    path("connectors/<connection_id>/rules/remove/", remove, name="rule-remove"),
    path("connectors/<connection_id>/rules/<rule_id>/", edit, name="rule-change"),
]
