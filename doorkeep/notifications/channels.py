"""Adding, changing and removing channels."""

from dataclasses import dataclass

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from core import addresses, audit
from core.errors import Refused
from core.jsontext import JsonObject
from core.models import Person
from core.text import clean_line, clean_name, clean_text
from doorkeep.notifications import courier, webhook
from doorkeep.notifications.models import Channel, Kind

MOST_FOR_A_PERSON = 10
LONGEST_GATHER_SECONDS = 3600

_AUDITED = {
    "name": "Name",
    "service": "Service",
    "hears_requests": "Requests",
    "hears_problems": "Problems",
    "includes_arguments": "Arguments",
    "gather_seconds": "Gathering time",
    "is_paused": "Paused",
}


@dataclass(kw_only=True)
class Changes:
    """None, or an empty URL or secret, leaves a setting as it is."""

    name: str | None = None
    url: str | None = None
    secret: str | None = None
    hears_requests: bool | None = None
    hears_problems: bool | None = None
    includes_arguments: bool | None = None
    gather_seconds: int | None = None
    is_paused: bool | None = None


def visible_to(person: Person) -> QuerySet[Channel]:
    channels = Channel.objects.select_related("person")
    return channels if person.is_admin else channels.filter(person=person)


def create(*, actor: Person, person: Person | None, kind: Kind, changes: Changes) -> Channel:
    """A channel for `person`, or for the team."""
    if person != actor and not actor.is_admin:
        raise PermissionDenied("Only an admin can add a channel for the team or for someone else.")
    if person and person.channels.count() >= MOST_FOR_A_PERSON:
        raise Refused(f"A person can have up to {MOST_FOR_A_PERSON} channels. Remove one first.")
    channel = Channel(person=person, kind=kind)
    _apply(actor, channel, changes)
    with transaction.atomic():
        channel.save()
        summary = f"added the notification channel {channel} for {person or 'the team'}"
        audit.record_change(actor, "channel.added", summary, before={}, after=_audited(channel))
    return channel


def change(*, actor: Person, channel: Channel, changes: Changes) -> None:
    before = _audited(channel)
    fields = _apply(actor, channel, changes)
    replaced = {label: "replaced" for name, label in (("url", "URL"), ("secret", "Secret")) if name in fields}
    with transaction.atomic():
        channel.save(update_fields=fields)
        summary = f"changed the notification channel {channel}"
        audit.record_change(actor, "channel.changed", summary, before=before, after=_audited(channel) | replaced)


@transaction.atomic
def remove(*, actor: Person, channel: Channel) -> None:
    audit.record(actor, "channel.removed", f"removed the notification channel {channel}")
    channel.delete()


def _apply(actor: Person, channel: Channel, changes: Changes) -> list[str]:
    """Set the checked values on the channel, and return their names."""
    values = {name: value for name, value in vars(changes).items() if name in _AUDITED and value is not None}
    if not 0 <= values.get("gather_seconds", 0) <= LONGEST_GATHER_SECONDS:
        raise Refused(f"Enter between 0 and {LONGEST_GATHER_SECONDS:,} seconds.", field="gather_seconds")
    if changes.includes_arguments and channel.person is None:
        message = "A team channel never carries arguments, since Doorkeep can't know who reads it."
        raise Refused(message, field="includes_arguments")
    if destination := _destination(actor, channel, clean_text(changes.url or ""), clean_text(changes.secret or "")):
        values |= destination | {"failures": 0, "last_error": "", "last_tried_at": None, "due_at": timezone.now()}
    if values.get("gather_seconds", channel.gather_seconds) < channel.gather_seconds:
        values["due_at"] = timezone.now()
    name = clean_line(values.get("name", channel.name))
    values["name"] = clean_name(name or values.get("service", channel.service))
    for field, value in values.items():
        setattr(channel, field, value)
    return list(values)


def _destination(actor: Person, channel: Channel, url: str, secret: str) -> JsonObject:
    is_webhook, values = channel.kind == Kind.WEBHOOK, {}
    if not (url or channel.url):
        raise Refused("Enter a URL.", field="url")
    if url:
        url, service = (addresses.clean_url(url), "Webhook") if is_webhook else courier.clean_url(url)
        values = {"url": url, "service": service, "allows_private": actor.is_admin}
    if is_webhook and (secret or not channel.secret):
        values["secret"] = webhook.clean_secret(secret)
    return values


def _audited(channel: Channel) -> JsonObject:
    return {label: getattr(channel, name) for name, label in _AUDITED.items()}
