"""An agent's Adapter tab: how Doorkeep runs it, and a test of that."""

import shlex
from collections.abc import Callable
from functools import partial
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_POST

from agents.models import Agent
from connectors import credentials
from core import commands
from core.models import Role
from doorkeep.pages.access import Request, page
from doorkeep.pages.forms import refusals_shown_on
from doorkeep.pages.forms.widgets import SecretInput, SecretTextarea, VerbatimInput
from doorkeep.pages.navigation import Link
from runs import adapters, queueing, setups
from runs.models import Setup, Trigger

_LISTS: dict[str, Callable[[str], dict[str, str]]] = {
    "headers": credentials.parse_header_lines,
    "environment": partial(commands.parse_variable_lines, field="environment"),
}


class AdapterForm(forms.Form):
    """It has the fields of all adapters, and each one shows only for the adapters that take it."""

    type = forms.ChoiceField(choices=lambda: [(key, adapter.name) for key, adapter in adapters.by_key().items()])
    url = forms.CharField(label="URL", required=False, widget=VerbatimInput({"inputmode": "url"}))
    model = forms.CharField(
        required=False, widget=VerbatimInput, help_text="Its name at that endpoint. It must be able to call tools."
    )
    api_key = forms.CharField(
        label="API key", required=False, widget=SecretInput, help_text="A local model usually needs none."
    )
    headers = forms.CharField(
        label="Secret headers",
        required=False,
        widget=SecretTextarea,
        help_text="Optional. One on each line, as Name: value.",
    )
    command = forms.CharField(
        required=False, widget=VerbatimInput, help_text="The program and its arguments. There is no shell."
    )
    folder = forms.CharField(
        label="Working folder",
        required=False,
        widget=VerbatimInput,
        help_text="Without one, each run starts in an empty folder of its own.",
    )
    environment = forms.CharField(
        label="Secret variables",
        required=False,
        widget=SecretTextarea,
        help_text="Optional. One on each line, as NAME=value.",
    )
    forget = forms.BooleanField(label="Remove the saved secrets", required=False)
    timeout_seconds = forms.FloatField(label="Time limit for a run, in seconds")

    def __init__(self, setup: Setup, data: Any = None) -> None:
        self.setup = setup
        shown = {"url": setup.shown_url, "command": shlex.join(setup.shown_command)}
        basics = {"type": setup.adapter_key or "model", "timeout_seconds": f"{setup.timeout_seconds:g}"}
        super().__init__(data, initial=setup.options | shown | basics)
        for name, saved in setup.credential.items():
            what = "Saved" if name == "api_key" else f"Saved: {', '.join(saved)}"
            self.fields[name].widget.attrs["placeholder"] = f"{what}. Type only to replace."

    def adapter_fields(self) -> list[tuple[forms.BoundField, str]]:
        """Each with the keys of the adapters that take it."""
        takers = {field: [key for key, each in adapters.by_key().items() if field.name in each.takes] for field in self}
        return [(field, ",".join(keys)) for field, keys in takers.items() if keys]

    def change(self) -> setups.Change:
        typed = self.cleaned_data
        given = {name: typed[name] for name in adapters.get(typed["type"]).takes}
        for name in given.keys() & setups.SECRET_PARTS:
            if not (typed[name] or typed["forget"]):
                del given[name]
            elif name in _LISTS:
                given[name] = dict.fromkeys(self.setup.credential.get(name, {})) | _LISTS[name](typed[name])
        return setups.Change(type=typed["type"], timeout_seconds=typed["timeout_seconds"], **given)


@page(Role.ADMIN)
def edit(request: Request, agent_id: str) -> HttpResponse:
    agent = Agent.objects.live().get(pk=agent_id)
    setup = setups.of(agent)
    form = AdapterForm(setup or Setup(), request.POST or None)
    if form.is_valid():
        with refusals_shown_on(form):
            setups.save(actor=request.user, agent=agent, change=form.change())
            if "test" not in request.POST:
                messages.success(request, "The adapter is saved.")
                return redirect("agent-adapter", agent.pk)
            run = queueing.submit_test(person=request.user, agent=agent)
            return redirect(reverse("agent-adapter", args=[agent.pk], query={"test": run.pk}))
    context = {
        "agent": agent,
        "setup": setup,
        "form": form,
        "adapters": adapters.by_key().values(),
        "commands_are_off": "" if settings.ALLOW_COMMANDS else commands.NOT_ALLOWED,
        "run": agent.runs.filter(pk=request.GET.get("test", ""), trigger=Trigger.TEST).first(),
    }
    return render(request, "runs/adapter.html", context)


@page(Role.ADMIN)
@require_POST
def remove(request: Request, agent_id: str) -> HttpResponse:
    setups.remove(actor=request.user, agent=Agent.objects.live().get(pk=agent_id))
    messages.success(request, "The adapter is removed.")
    return redirect("agent-adapter", agent_id)


urlpatterns = [
    path("agents/<agent_id>/adapter/", edit, name="agent-adapter"),
    path("agents/<agent_id>/adapter/remove/", remove, name="agent-adapter-remove"),
]
LINKS = [Link("agent", 50, "Adapter", "agent-adapter", shown_to=Role.ADMIN)]
