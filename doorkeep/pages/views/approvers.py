"""A connection's Approvers tab: who decides its requests."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from approvals import deciders, panels
from approvals.models import OwnRequests
from connectors.models import Connection
from core.models import Role
from doorkeep.pages.access import Request, page
from doorkeep.pages.forms import refusals_shown_on
from doorkeep.pages.forms.widgets import Checkboxes, Choices
from doorkeep.pages.navigation import Link


class PanelForm(forms.Form):
    approvers = forms.ModelMultipleChoiceField(
        deciders.possible_approvers(),
        widget=Checkboxes,
        required=False,
        help_text="With nobody chosen, every approver and admin decides. Admins can always read a request.",
    )
    approvals_needed = forms.TypedChoiceField(
        choices=[(1, "One"), (2, "Two, from different people")],
        coerce=int,
        widget=Choices,
        help_text="One denial is always enough. With two, an edit resets earlier approvals, and Always allow ends.",
    )
    own_requests = forms.ChoiceField(
        label="May people decide their own agents' requests?",
        choices=OwnRequests.choices,
        widget=Choices,
        help_text="If operators may, their inbox holds only their own requests.",
    )


@page(Role.VIEWER, to_post=Role.ADMIN)
def approvers(request: Request, connection_id: str) -> HttpResponse:
    connection = Connection.objects.live().get(pk=connection_id)
    panel = deciders.panel_of(connection)
    now = {"approvers": panel.chosen, "approvals_needed": panel.approvals_needed, "own_requests": panel.own_requests}
    form = PanelForm(request.POST or None, initial=now)
    if form.is_valid():
        with refusals_shown_on(form):
            panels.change(actor=request.user, connection=connection, **form.cleaned_data)
            messages.success(request, "Who decides is saved.")
            return redirect(request.path)
    context = {"connection": connection, "form": form, "warning": panels.shortfall(panel)}
    return render(request, "connectors/approvers.html", context)


urlpatterns = [path("connectors/<connection_id>/approvers/", approvers, name="connection-approvers")]
LINKS = [Link("connection", 30, "Approvers", "connection-approvers")]
