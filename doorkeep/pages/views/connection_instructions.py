from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.views.decorators.http import require_POST

from connectors import instructions
from connectors.models import Connection
from core.errors import Conflict
from core.models import Role
from doorkeep.pages.access import Request, page
from doorkeep.pages.forms import refusals_shown_on
from doorkeep.pages.forms.instructions import InstructionsForm
from doorkeep.pages.views.permissions import render_tab


@page(Role.ADMIN)
@require_POST
def save_text(request: Request, connection_id: str) -> HttpResponse:
    connection = Connection.objects.live().get(pk=connection_id)
    form = InstructionsForm(connection, request.POST.copy())
    if form.is_valid():
        with refusals_shown_on(form):
            change, seen = instructions.Change(text=form.cleaned_data["instructions"]), form.cleaned_data["revision"]
            try:
                instructions.save(actor=request.user, connection=connection, change=change, seen_revision=seen)
            except Conflict:
                # The page now shows the saved text beside the draft, so saving again is a knowing choice.
                form.data["revision"] = connection.instructions_revision  # type: ignore[index]
                raise
            messages.success(request, "The instructions are saved. They apply from the next turn.")
            return redirect(connection)
    return render_tab(request, connection, instructions_form=form)


@page(Role.ADMIN)
@require_POST
def switch(request: Request, connection_id: str) -> HttpResponse:
    connection = Connection.objects.live().get(pk=connection_id)
    instructions.save(actor=request.user, connection=connection, change=instructions.Change("enabled" in request.POST))
    return render_tab(request, connection)


urlpatterns = [
    path("connectors/<connection_id>/instructions/", save_text, name="connection-instructions"),
    path("connectors/<connection_id>/instructions/switch/", switch, name="connection-instructions-switch"),
]
