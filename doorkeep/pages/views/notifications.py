"""Settings → Notifications."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from core import install, people
from core.models import Person, Role
from doorkeep.notifications import channels, delivery
from doorkeep.notifications.models import Channel, Kind
from doorkeep.pages.access import Request, page
from doorkeep.pages.forms import refusals_shown_on
from doorkeep.pages.forms.widgets import Choices, SecretInput
from doorkeep.pages.navigation import Link

TEAM = "team"


class ChannelForm(forms.Form):
    url = forms.CharField(label="URL", required=False, widget=SecretInput)
    secret = forms.CharField(
        label="Signing secret",
        required=False,
        widget=SecretInput,
        help_text="Make one with “openssl rand -base64 32”, and give the same one to the receiver.",
    )
    name = forms.CharField(required=False, help_text="Left empty, it is named after its service.")
    hears_requests = forms.BooleanField(
        label="Requests", required=False, initial=True, help_text="When one arrives, and again before it expires."
    )
    hears_problems = forms.BooleanField(
        label="Problems",
        required=False,
        initial=True,
        help_text="Expired credentials. For admins and the team, also actions waiting for review, "
        "failed recordings and calls that ended unknown.",
    )
    includes_arguments = forms.BooleanField(
        label="Include arguments",
        required=False,
        help_text="They leave Doorkeep, and the service may keep them. A team channel never carries them.",
    )
    gather_seconds = forms.IntegerField(
        label="Gathering time, in seconds",
        initial=30,
        help_text="The first notice leaves at once. Those that follow within this time leave as one message.",
    )

    def changes(self) -> channels.Changes:
        return channels.Changes(**{name: self.cleaned_data[name] for name in ChannelForm.base_fields})


class NewChannelForm(ChannelForm):
    kind = forms.ChoiceField(label="Send by", choices=Kind.choices, initial=Kind.APPRISE, widget=Choices)
    person = forms.ChoiceField(
        label="For", required=False, help_text="A person hears of the requests they can decide; the team, of all."
    )

    def __init__(self, actor: Person, data: Any) -> None:
        super().__init__(data)
        self.actor = actor
        others = Person.objects.filter(is_active=True, is_service=False).exclude(pk=actor.pk).exclude(role=Role.VIEWER)
        self.fields["person"].choices = [  # type: ignore[attr-defined]
            ("", f"{actor} (you)"),
            (TEAM, "The team"),
            *((other.pk, str(other)) for other in others),
        ]

    def chosen_person(self) -> Person | None:
        chosen = self.cleaned_data["person"]
        return None if chosen == TEAM else people.find(chosen) if chosen else self.actor


@page(Role.OPERATOR)
def overview(request: Request) -> HttpResponse:
    context = {
        "channels": channels.visible_to(request.user),
        "guessed_url": "" if settings.PUBLIC_URL else install.public_url(),
    }
    return render(request, "notifications/overview.html", context)


@page(Role.OPERATOR)
def add(request: Request) -> HttpResponse:
    form = NewChannelForm(request.user, request.POST or None)
    if form.is_valid():
        with refusals_shown_on(form):
            kind, person = Kind(form.cleaned_data["kind"]), form.chosen_person()
            channel = channels.create(actor=request.user, person=person, kind=kind, changes=form.changes())
            messages.success(request, f"{channel} is added. Send a test to see that it works.")
            return redirect("settings-notifications")
    return render(request, "notifications/channel.html", {"form": form})


@page(Role.OPERATOR)
def edit(request: Request, channel_id: str) -> HttpResponse:
    channel = _find(request, channel_id)
    shown = {name: getattr(channel, name) for name in ChannelForm.base_fields if name not in ("url", "secret")}
    form = ChannelForm(request.POST or None, initial=shown)
    for name in ("url", "secret"):
        form.fields[name].widget.attrs["placeholder"] = "Saved. Leave empty to keep it."
    if form.is_valid():
        with refusals_shown_on(form):
            channels.change(actor=request.user, channel=channel, changes=form.changes())
            messages.success(request, f"{channel} is saved.")
            return redirect("settings-notifications")
    return render(request, "notifications/channel.html", {"form": form, "channel": channel})


@page(Role.OPERATOR)
@require_POST
def send_test(request: Request, channel_id: str) -> HttpResponse:
    channel = _find(request, channel_id)
    if error := delivery.send_test(channel):
        messages.error(request, error)
    else:
        messages.success(request, f"A test was sent to {channel}.")
    return redirect("settings-notifications")


@page(Role.OPERATOR)
@require_POST
def pause(request: Request, channel_id: str) -> HttpResponse:
    channel = _find(request, channel_id)
    channels.change(actor=request.user, channel=channel, changes=channels.Changes(is_paused="paused" in request.POST))
    messages.success(request, f"{channel} is {'paused' if channel.is_paused else 'on again'}.")
    return redirect("settings-notifications")


@page(Role.OPERATOR)
@require_POST
def remove(request: Request, channel_id: str) -> HttpResponse:
    channel = _find(request, channel_id)
    channels.remove(actor=request.user, channel=channel)
    messages.success(request, f"{channel} is removed.")
    return redirect("settings-notifications")


def _find(request: Request, channel_id: str) -> Channel:
    return channels.visible_to(request.user).get(pk=channel_id)


urlpatterns = [
    path("settings/notifications/", overview, name="settings-notifications"),
    path("settings/notifications/add/", add, name="channel-add"),
    path("settings/notifications/<channel_id>/", edit, name="channel"),
    path("settings/notifications/<channel_id>/test/", send_test, name="channel-test"),
    path("settings/notifications/<channel_id>/pause/", pause, name="channel-pause"),
    path("settings/notifications/<channel_id>/remove/", remove, name="channel-remove"),
]
LINKS = [Link("settings", 40, "Notifications", "settings-notifications", shown_to=Role.OPERATOR)]
