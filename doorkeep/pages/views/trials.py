"""One action's page: testing it as an agent, and overriding its class."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from approvals import answers, trials
from approvals.models import Call
from connectors import actions
from connectors.choices import ActionClass
from connectors.models import Action, Connection
from core import jsontext
from core.jsontext import JsonObject
from core.models import Role
from doorkeep.pages.access import Request, page
from doorkeep.pages.forms import refusals_shown_on
from doorkeep.pages.forms.trials import TrialForm


@page(Role.OPERATOR)
def try_action(request: Request, connection_id: str, action_id: str) -> HttpResponse:
    action = _action(connection_id, action_id)
    offer = trials.offer_of(action)
    schema = offer.definition["inputSchema"]
    form = TrialForm(action.connection, schema, request.POST or None)
    context = {
        "connection": action.connection,
        "action": action,
        "form": form,
        "schema": jsontext.pretty(schema),
        "pinned": list(offer.pins),
        "classes": ActionClass.choices,
    }
    if form.is_valid():
        with refusals_shown_on(form):
            agent, arguments = form.cleaned_data["agent"], form.arguments()
            context["answer"] = _shown(trials.run(person=request.user, agent=agent, action=action, arguments=arguments))
    return render(request, "connectors/trial.html", context)


@page(Role.ADMIN)
@require_POST
def save_class(request: Request, connection_id: str, action_id: str) -> HttpResponse:
    action = _action(connection_id, action_id)
    if request.POST.get("class") not in ActionClass.values:
        raise BadRequest
    actions.set_class(actor=request.user, action=action, action_class=ActionClass(request.POST["class"]))
    permission = action.get_permission_display()
    messages.success(request, f"{action} is now classed as {action.action_class.label}. It is still {permission}.")
    return redirect("action", connection_id, action_id)


def _action(connection_id: str, action_id: str) -> Action:
    return Connection.objects.live().get(pk=connection_id).actions.get(pk=action_id, is_withdrawn=False)


def _shown(result: JsonObject) -> dict[str, Any]:
    call_id = result.get("_meta", {}).get(answers.META_KEY, {}).get("id")
    blocks = result["content"] if isinstance(result.get("content"), list) else []
    parts = [_readable(block) for block in blocks] or [result.get("structuredContent", "The result is empty.")]
    return {
        "call": Call.objects.for_listing().filter(pk=call_id).first() if call_id else None,
        "is_error": result.get("isError"),
        "parts": parts,
    }


def _readable(block: object) -> object:
    match block:
        case {"type": "text", "text": str(text)}:
            try:
                return jsontext.parse(text) if text.lstrip().startswith(("{", "[")) else text
            except jsontext.BadJson:
                return text
        case {"data": str(data), **rest}:
            return rest | {"data": f"{len(data) * 3 // 4:,} bytes"}
    return block


urlpatterns = [
    path("connectors/<connection_id>/actions/<action_id>/", try_action, name="action"),
    path("connectors/<connection_id>/actions/<action_id>/class/", save_class, name="action-class"),
]
