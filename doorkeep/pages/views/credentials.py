"""A connection's Credentials tab, and the return from an OAuth sign-in."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_POST

from agents import sharing
from connectors import granting, pool
from connectors.details import Details
from connectors.models import Connection, Grant
from connectors.oauth import sign_in
from core.errors import Refused
from core.models import Person, Role
from doorkeep.pages.access import Request, page
from doorkeep.pages.forms import refusals_shown_on
from doorkeep.pages.forms.credentials import CredentialForm, HoldersForm
from doorkeep.pages.navigation import Link

TAB = "connection-credentials"


@page(Role.OPERATOR)
def credentials(request: Request, connection_id: str) -> HttpResponse:
    connection = Connection.objects.live().get(pk=connection_id)
    form = CredentialForm(connection, request.user, request.POST or None)
    if form.is_valid():
        with refusals_shown_on(form):
            if connection.uses_oauth:
                return go_to_provider(request, connection, form.chosen_owner())
            granting.connect(actor=request.user, connection=connection, owner=form.chosen_owner(), **form.secrets())
            messages.success(request, "The credential works, and is saved.")
            return redirect(TAB, connection.pk)
    return _render_tab(request, connection, form=form)


@page(Role.ADMIN)
@require_POST
def save_holders(request: Request, connection_id: str) -> HttpResponse:
    connection = Connection.objects.live().get(pk=connection_id)
    form = HoldersForm(request.POST)
    if form.is_valid():
        with refusals_shown_on(form):
            sharing.reconfigure(
                actor=request.user, connection=connection, details=Details(holders=form.chosen_holders())
            )
            messages.success(request, "Who has a credential is saved.")
            return redirect(TAB, connection.pk)
    return _render_tab(request, connection, form=CredentialForm(connection, request.user), holders_form=form)


@page(Role.OPERATOR)
@require_POST
def revoke(request: Request, connection_id: str, grant_id: str) -> HttpResponse:
    grant = Grant.objects.get(connection=connection_id, pk=grant_id)
    granting.revoke(actor=request.user, grant=grant)
    messages.success(request, f"The {grant} is destroyed.")
    return redirect(TAB, connection_id)


@page(Role.OPERATOR)
def come_back(request: Request) -> HttpResponse:
    try:
        attempt = sign_in.take_attempt(request.session, request.GET.get("state", ""))
    except Refused as refusal:
        messages.error(request, str(refusal))
        return redirect("connectors")
    try:
        grant = sign_in.finish(actor=request.user, attempt=attempt, answer=request.GET.dict())
    except Refused as refusal:
        messages.error(request, str(refusal))
        return redirect(TAB, attempt.connection_id)
    messages.success(request, f"You are signed in to {grant.connection}.")
    return redirect(grant.connection)


def go_to_provider(request: Request, connection: Connection, owner: Person | None) -> HttpResponse:
    """The form must post with htmx: the content security policy stops a plain one from being sent to another site."""
    back = redirect_uri(request)
    return redirect(
        sign_in.begin(
            actor=request.user, connection=connection, owner=owner, redirect_uri=back, session=request.session
        )
    )


def redirect_uri(request: HttpRequest) -> str:
    """Without a public address, it is the one in the browser, which has its cookie for that host alone."""
    back = reverse("oauth-callback")
    return settings.PUBLIC_URL + back if settings.PUBLIC_URL else request.build_absolute_uri(back)


def _render_tab(request: Request, connection: Connection, **forms: Any) -> HttpResponse:
    if not connection.connector.has_url:
        return redirect(connection)
    person = request.user
    owner = person if connection.is_personal else None
    shown = list(granting.visible_to(person, connection))
    context = {
        "connection": connection,
        "grants": [(grant, pool.stdio_server(grant) if person.is_admin else None) for grant in shown],
        "own": next((grant for grant in shown if grant.owner == owner), None),
        "may_connect": granting.may_connect(actor=person, connection=connection, owner=owner),
        "holders": granting.describe(granting.holders_of(connection)),
        "holders_form": HoldersForm.of(connection),
    }
    return render(request, "connectors/credentials.html", context | forms)


urlpatterns = [
    path("oauth/callback/", come_back, name="oauth-callback"),
    path("connectors/<connection_id>/credentials/", credentials, name=TAB),
    path("connectors/<connection_id>/credentials/holders/", save_holders, name="connection-holders"),
    path("connectors/<connection_id>/credentials/<grant_id>/revoke/", revoke, name="grant-revoke"),
]
LINKS = [
    Link("connection", 20, "Credentials", TAB, shown_to=Role.OPERATOR, applies_to=lambda each: each.connector.has_url)
]
