"""The catalog, connecting, and a connection's own settings."""

from django.contrib import messages
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from agents import sharing
from connectors import connections, health
from connectors.details import Details
from connectors.models import Action, Connection
from core import install
from core.errors import Refused
from core.models import Role
from doorkeep.pages.access import Request, page
from doorkeep.pages.forms import refusals_shown_on
from doorkeep.pages.forms.connections import ConnectForm, ConnectionSettingsForm
from doorkeep.pages.navigation import Link
from doorkeep.pages.views import credentials


@page(Role.VIEWER)
def overview(request: Request) -> HttpResponse:
    counts = Action.objects.filter(is_withdrawn=False).order_by().values("connection")
    counts_by_connection = {
        row["connection"]: row for row in counts.annotate(all=Count("pk"), to_review=Count("pk", Action.NEEDS_REVIEW))
    }
    live = Connection.objects.live().prefetch_related(health.grant_of(request.user))
    context = {
        "connections": [(found, counts_by_connection.get(found.pk)) for found in live],
        "connectors": sorted(connections.offered_connectors(), key=lambda each: (each.has_url, each.is_custom)),
        "install": install.current(),
    }
    return render(request, "connectors/overview.html", context)


@page(Role.ADMIN)
def connect(request: Request, key: str) -> HttpResponse:
    connector = connections.offered(key)
    form = ConnectForm(connector, request.POST or None)
    if form.is_valid():
        with refusals_shown_on(form):
            connection = sharing.connect(
                actor=request.user,
                connector_key=key,
                details=form.details(),
                guidance=form.guidance(),
                agents=form.chosen_agents(),
            )
            if connection.uses_oauth:
                return _first_sign_in(request, connection)
            messages.success(request, f"{connection} is connected.")
            return redirect(connection)
    context = {"connector": connector, "form": form, "redirect_uri": credentials.redirect_uri(request)}
    return render(request, "connectors/connect.html", context)


@page(Role.ADMIN)
def edit(request: Request, connection_id: str) -> HttpResponse:
    connection = Connection.objects.live().get(pk=connection_id)
    form = ConnectionSettingsForm(connection, request.POST or None)
    if form.is_valid():
        with refusals_shown_on(form):
            sharing.reconfigure(actor=request.user, connection=connection, details=form.details())
            messages.success(request, "The settings are saved.")
            return redirect("connection-settings", connection.pk)
    return render(request, "connectors/settings.html", {"connection": connection, "form": form})


@page(Role.ADMIN)
@require_POST
def pause(request: Request, connection_id: str) -> HttpResponse:
    connection = Connection.objects.live().get(pk=connection_id)
    details = Details(is_paused="paused" in request.POST)
    sharing.reconfigure(actor=request.user, connection=connection, details=details)
    messages.success(request, f"{connection} is {'paused' if details.is_paused else 'running again'}.")
    return redirect("connection-settings", connection.pk)


@page(Role.ADMIN)
@require_POST
def remove(request: Request, connection_id: str) -> HttpResponse:
    connection = Connection.objects.live().get(pk=connection_id)
    connections.remove(actor=request.user, connection=connection)
    messages.success(request, f"{connection} is removed, and its credentials are destroyed.")
    return redirect("connectors")


def _first_sign_in(request: Request, connection: Connection) -> HttpResponse:
    """The connection is saved by now, so a failure must not lead back to the form, which would make another."""
    try:
        return credentials.go_to_provider(request, connection, request.user if connection.is_personal else None)
    except Refused as refusal:
        messages.error(request, f"{connection} is saved, but the sign-in could not start. {refusal}")
        return redirect(credentials.TAB, connection.pk)


urlpatterns = [
    path("connectors/", overview, name="connectors"),
    path("connectors/add/<key>/", connect, name="connect"),
    path("connectors/<connection_id>/settings/", edit, name="connection-settings"),
    path("connectors/<connection_id>/pause/", pause, name="connection-pause"),
    path("connectors/<connection_id>/remove/", remove, name="connection-remove"),
]
LINKS = [
    Link("sidebar", 40, "Connectors", "connectors", "plug"),
    Link("connection", 90, "Settings", "connection-settings", shown_to=Role.ADMIN),
]
