"""Importing an MCP client's config: preview, then connect."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from agents import importing
from connectors.choices import StartingPermissions
from connectors.importing import preview
from core.models import Role
from doorkeep.pages.access import Request, page
from doorkeep.pages.forms import refusals_shown_on
from doorkeep.pages.forms.imports import ChoiceForm, SourceForm, fingerprint


@page(Role.ADMIN)
def import_config(request: Request) -> HttpResponse:
    form = SourceForm(request.POST, request.FILES) if request.method == "POST" else SourceForm()
    context: dict[str, Any] = {"form": form}
    if form.is_valid():
        with refusals_shown_on(form):
            context |= _second_step(request, form.source())
    return render(request, "connectors/import.html", context)


def _second_step(request: Request, source: str | bytes) -> dict[str, Any]:
    found, previewed = preview.of(source), fingerprint(source)
    wants_import = request.POST.get("step") == "import"
    is_confirmed = wants_import and request.POST.get("previewed") == previewed
    choices = ChoiceForm(found, request.POST if is_confirmed else None)
    outcomes = _connect(request, choices) if choices.is_valid() else {}
    rows = [(each, choices.checkbox(place), outcomes.get(place)) for place, each in enumerate(found.candidates)]
    return {
        "choices": choices,
        "previewed": previewed,
        "has_changed": wants_import and not is_confirmed,
        "rows": rows,
        "tried": len(outcomes),
        "connected": sum(outcome.connection is not None for outcome in outcomes.values()),
        "has_more": any(box is not None and not (outcome and outcome.connection) for _, box, outcome in rows),
    }


def _connect(request: Request, choices: ChoiceForm) -> dict[int, importing.Outcome]:
    places = choices.chosen_places()
    if not places:
        choices.add_error(None, "Choose at least one server.")
    outcomes = importing.connect_all(
        actor=request.user,
        candidates=[choices.preview.candidates[place] for place in places],
        values=choices.values(),
        agents=choices.chosen_agents(),
        starting_permissions=StartingPermissions(choices.cleaned_data["starting_permissions"]),
    )
    return dict(zip(places, outcomes, strict=True))


urlpatterns = [path("connectors/add/custom/import/", import_config, name="connections-import")]
