"""A connection's Permissions tab: agent access, its settings, agent instructions, actions and pins."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from agents import sharing
from agents.models import Agent
from connectors.details import Details
from connectors.models import Connection
from core import jsontext
from core.models import Role
from doorkeep.pages.access import Request, page
from doorkeep.pages.action_groups import groups_of
from doorkeep.pages.forms import refusals_shown_on
from doorkeep.pages.forms.instructions import InstructionsForm
from doorkeep.pages.forms.permissions import AccessForm, ConfigForm, PinForm
from doorkeep.pages.navigation import Link


@page(Role.VIEWER)
def permissions(request: Request, connection_id: str) -> HttpResponse:
    return render_tab(request, Connection.objects.live().get(pk=connection_id))


@page(Role.ADMIN)
@require_POST
def save_access(request: Request, connection_id: str) -> HttpResponse:
    connection = Connection.objects.live().get(pk=connection_id)
    form = AccessForm(request.POST)
    if not form.is_valid():
        return render_tab(request, connection, access_form=form)
    sharing.share(actor=request.user, connection=connection, agents=form.chosen_agents())
    messages.success(request, "Agent access is saved.")
    return redirect(connection)


@page(Role.ADMIN)
@require_POST
def save_config(request: Request, connection_id: str) -> HttpResponse:
    connection = Connection.objects.live().get(pk=connection_id)
    form = ConfigForm(connection.connector, request.POST)
    if form.is_valid():
        with refusals_shown_on(form):
            sharing.reconfigure(actor=request.user, connection=connection, details=Details(**form.config_details()))
            messages.success(request, f"The {connection.connector.config_noun} is saved.")
            return redirect(connection)
    return render_tab(request, connection, config_form=form)


@page(Role.ADMIN)
@require_POST
def pin(request: Request, connection_id: str) -> HttpResponse:
    connection = Connection.objects.live().get(pk=connection_id)
    form = PinForm(connection, request.POST)
    if form.is_valid():
        with refusals_shown_on(form):
            sharing.reconfigure(actor=request.user, connection=connection, details=form.details())
            messages.success(request, "The argument is pinned.")
            return HttpResponseClientRefresh() if request.htmx else redirect(connection)
    return render_tab(request, connection, pin_form=form)


@page(Role.ADMIN)
@require_POST
def unpin(request: Request, connection_id: str) -> HttpResponse:
    connection = Connection.objects.live().get(pk=connection_id)
    details = Details(pinned_arguments={request.POST.get("argument", ""): None})
    sharing.reconfigure(actor=request.user, connection=connection, details=details)
    messages.success(request, "Agents choose that argument again.")
    return redirect(f"{connection.get_absolute_url()}#pins")


def render_tab(request: Request, connection: Connection, **drafts: Any) -> HttpResponse:
    """`drafts` are forms that were refused, shown again in place of fresh ones."""
    chosen = list(connection.chosen_agents.values_list("pk", flat=True))
    context = {
        "connection": connection,
        "has_agents": Agent.objects.live().exists(),
        "audience": sharing.describe(connection),
        "access_form": AccessForm(
            initial={"audience": "all" if connection.for_all_agents else "chosen", "agents": chosen}
        ),
        "config_form": ConfigForm(connection.connector, initial=connection.config),
        "instructions_form": InstructionsForm(connection),
        "groups": groups_of(connection),
        "pins": {name: jsontext.encode(value).decode() for name, value in connection.pinned_arguments.items()},
        "pin_form": PinForm(connection),
    }
    return render(request, "connectors/permissions.html", context | drafts)


urlpatterns = [
    path("connectors/<connection_id>/", permissions, name="connection"),
    path("connectors/<connection_id>/access/", save_access, name="connection-access"),
    path("connectors/<connection_id>/config/", save_config, name="connection-config"),
    path("connectors/<connection_id>/pin/", pin, name="connection-pin"),
    path("connectors/<connection_id>/unpin/", unpin, name="connection-unpin"),
]
LINKS = [Link("connection", 10, "Permissions", "connection")]
