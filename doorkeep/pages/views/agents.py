"""The list of agents, and each one's settings."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from agents import profiles
from agents.models import Agent
from core.models import Role
from core.text import clean_line
from doorkeep.pages import clients
from doorkeep.pages.access import Request, page
from doorkeep.pages.forms import refusals_shown_on
from doorkeep.pages.navigation import Link

_CLIENTS = {client.key: client for client in clients.configured_for()}


class NewAgentForm(forms.Form):
    name = forms.CharField()
    role = forms.CharField(required=False, help_text="What it does, in a few words. Other agents see this.")
    client = forms.ChoiceField(
        required=False,
        choices=[("", "Something else, or not sure yet"), *((key, client.name) for key, client in _CLIENTS.items())],
        help_text="The program that the agent runs in. It sets how long a call may wait for a decision.",
    )

    def profile(self) -> profiles.Profile:
        return profiles.Profile(**self.cleaned_data, hold_seconds=self._hold_for_client())

    def _hold_for_client(self) -> float:
        client = _CLIENTS.get(self.cleaned_data["client"])
        return client.hold_seconds if client else clients.DEFAULT_HOLD_SECONDS


class AgentForm(NewAgentForm):
    hold_seconds = forms.FloatField(
        label="Hold time, in seconds", help_text="How long a call waits for a decision before the agent gets a receipt."
    )
    expiry_seconds = forms.FloatField(
        label="Requests expire after, in hours", help_text="A request that nobody has decided by then never runs."
    )

    def __init__(self, agent: Agent, data: Any = None) -> None:
        times = {"hold_seconds": f"{agent.hold_seconds:g}", "expiry_seconds": f"{agent.expiry_seconds / 3600:g}"}
        super().__init__(data, initial={"name": agent.name, "role": agent.role, "client": agent.client, **times})

    def profile(self) -> profiles.Profile:
        typed = self.cleaned_data | {"expiry_seconds": round(self.cleaned_data["expiry_seconds"] * 3600, 1)}
        if "client" in self.changed_data and "hold_seconds" not in self.changed_data:
            typed["hold_seconds"] = self._hold_for_client()
        return profiles.Profile(**typed)


@page(Role.VIEWER)
def overview(request: Request) -> HttpResponse:
    search = clean_line(request.GET.get("search", ""))
    found = Agent.objects.live().filter(name__icontains=search).select_related("setup")
    agents = Paginator(found, 50).get_page(request.GET.get("page"))
    return render(request, "agents/overview.html", {"agents": agents, "search": search})


@page(Role.ADMIN)
def add(request: Request) -> HttpResponse:
    form = NewAgentForm(request.POST or None)
    if form.is_valid():
        with refusals_shown_on(form):
            return redirect(profiles.create(actor=request.user, profile=form.profile()))
    return render(request, "agents/add.html", {"form": form})


@page(Role.ADMIN)
def edit(request: Request, agent_id: str) -> HttpResponse:
    agent = Agent.objects.live().get(pk=agent_id)
    form = AgentForm(agent, request.POST or None)
    if form.is_valid():
        with refusals_shown_on(form):
            profiles.update(actor=request.user, agent=Agent.objects.get(pk=agent_id), profile=form.profile())
            messages.success(request, "The settings are saved.")
            return redirect("agent-settings", agent.pk)
    return render(request, "agents/settings.html", {"agent": agent, "form": form})


@page(Role.ADMIN)
@require_POST
def stop(request: Request, agent_id: str) -> HttpResponse:
    agent, stopped = Agent.objects.live().get(pk=agent_id), "stopped" in request.POST
    profiles.set_stopped(actor=request.user, agent=agent, stopped=stopped)
    outcome = "is stopped, and its runs and open requests are cancelled" if stopped else "can work again"
    messages.success(request, f"{agent} {outcome}.")
    return redirect(agent)


@page(Role.ADMIN)
@require_POST
def remove(request: Request, agent_id: str) -> HttpResponse:
    agent = Agent.objects.live().get(pk=agent_id)
    profiles.remove(actor=request.user, agent=agent)
    messages.success(request, f"{agent} is removed, and its tokens are revoked.")
    return redirect("agents")


urlpatterns = [
    path("agents/", overview, name="agents"),
    path("agents/add/", add, name="agent-add"),
    path("agents/<agent_id>/settings/", edit, name="agent-settings"),
    path("agents/<agent_id>/stop/", stop, name="agent-stop"),
    path("agents/<agent_id>/remove/", remove, name="agent-remove"),
]
LINKS = [
    Link("sidebar", 30, "Agents", "agents", "bot", adopts=("run",)),
    Link("agent", 90, "Settings", "agent-settings", shown_to=Role.ADMIN),
]
