"""Settings → Memory."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.urls import path
from django.views.decorators.http import require_POST

from connectors.models import Connection
from core.models import Person, Role
from doorkeep.pages.access import Request, page
from doorkeep.pages.forms import refusals_shown_on
from doorkeep.pages.forms.widgets import Choices, SecretInput, VerbatimInput
from doorkeep.pages.forms.workspace_sharing import ConfirmsSharing
from doorkeep.pages.navigation import Link
from memory import configuration, outbox, policy, sharing
from memory.honcho import workspaces
from memory.models import MemorySettings, Provider

HOSTED_URL = "https://api.honcho.dev"


class MemoryForm(ConfirmsSharing):
    provider = forms.ChoiceField(label="Long-term memory", choices=Provider.choices, widget=Choices)
    url = forms.CharField(
        label="Honcho URL",
        required=False,
        widget=VerbatimInput({"inputmode": "url"}),
        help_text="Its REST API, not its MCP server.",
    )
    workspace_id = forms.CharField(
        label="Workspace ID", required=False, widget=VerbatimInput, help_text="Best used for nothing else."
    )
    api_key = forms.CharField(label="API key", required=False, widget=SecretInput, help_text="If the server needs one.")
    clears_key = forms.BooleanField(label="Remove the saved Honcho key", required=False)
    max_context_tokens = forms.IntegerField(
        label="Maximum recalled context tokens",
        help_text=f"From {MemorySettings.FEWEST_TOKENS} to {MemorySettings.MOST_TOKENS:,}, for each run.",
    )

    def __init__(self, config: MemorySettings, data: Any = None) -> None:
        shown = {name: getattr(config, name) for name in ("provider", "workspace_id", "max_context_tokens")}
        super().__init__(data, initial=shown | {"url": config.url or HOSTED_URL})
        if config.api_key:
            self.fields["api_key"].help_text = "Leave it empty to keep the saved key, which doesn't follow a new host."

    def change(self) -> configuration.Change:
        """Honcho's fields are hidden under another provider, so they count only for Honcho."""
        typed = self.cleaned_data
        is_honcho = typed["provider"] == Provider.HONCHO
        return configuration.Change(
            provider=Provider(typed["provider"]),
            url=typed["url"] if is_honcho else None,
            workspace_id=typed["workspace_id"] if is_honcho else None,
            api_key=(typed["api_key"] if is_honcho else "") or ("" if typed["clears_key"] else None),
            max_context_tokens=typed["max_context_tokens"],
            confirm_shared_workspace=typed[sharing.CONFIRMATION],
        )


@page(Role.ADMIN)
def edit(request: Request) -> HttpResponse:
    config, verdict = policy.saved(), None
    form = MemoryForm(config, request.POST or None)
    if form.is_valid():
        with refusals_shown_on(form):
            if "test" in request.POST or "create" in request.POST:
                verdict = _test_draft(request.user, config, form.change(), creating="create" in request.POST)
            else:
                _save(request, config, form.change())
                return redirect("settings-memory")
    context = {
        "form": form,
        "config": config,
        "verdict": verdict,
        "recordings": outbox.summary(),
        "shared_with": sharing.connections_on(config.workspace_id) if config.uses_honcho else [],
        "has_builtin_connection": Connection.objects.live().filter(connector_key="builtin").exists(),
    }
    return render(request, "memory/settings.html", context)


@page(Role.ADMIN)
def recordings(request: Request) -> HttpResponse:
    return render(request, "memory/recordings.html", {"recordings": outbox.summary()})


@page(Role.ADMIN)
@require_POST
def retry(request: Request) -> HttpResponse:
    count = outbox.retry_failed(actor=request.user)
    messages.success(request, f"{count:,} recording{pluralize(count, ' is,s are')} waiting to be sent again.")
    return redirect("settings-memory")


def _test_draft(
    actor: Person, config: MemorySettings, change: configuration.Change, *, creating: bool
) -> workspaces.Verdict:
    draft = configuration.applied(config, change)
    if creating:
        workspaces.create(actor=actor, config=draft)
    return workspaces.test(draft)


def _save(request: Request, before: MemorySettings, change: configuration.Change) -> None:
    after = configuration.save(actor=request.user, change=change)
    if before.api_key and not after.api_key and change.api_key is None:
        messages.error(request, "The settings are saved. The URL names another host, so the saved key was removed.")
    else:
        messages.success(request, "The memory settings are saved.")


urlpatterns = [
    path("settings/memory/", edit, name="settings-memory"),
    path("settings/memory/recordings/", recordings, name="memory-recordings"),
    path("settings/memory/retry/", retry, name="memory-retry"),
]
LINKS = [Link("settings", 30, "Memory", "settings-memory", shown_to=Role.ADMIN)]
