"""Changing Settings → Memory, and agents' opt-outs."""

from copy import copy
from dataclasses import dataclass

from django.db import transaction
from yarl import URL

from connectors.catalog.honcho import clean_workspace_id
from core import audit, redaction
from core.addresses import clean_url, same_origin
from core.errors import Refused
from core.models import Person
from core.text import clean_key, clean_text
from memory import outbox, policy, remarks, sharing
from memory.models import MemorySettings, OptOut, Provider, Recording
from memory.participants import Agent


@dataclass(kw_only=True)
class Change:
    """None leaves a part as it is, and an empty key clears the saved one."""

    provider: Provider | None = None
    url: str | None = None
    workspace_id: str | None = None
    api_key: str | None = None
    max_context_tokens: int | None = None
    confirm_shared_workspace: bool = False


def applied(before: MemorySettings, change: Change) -> MemorySettings:
    """The settings as the change would leave them, checked but not saved."""
    after = copy(before)
    after.provider = change.provider or before.provider
    if change.url is not None:
        after.url = _clean_base_url(change.url)
    if change.workspace_id is not None:
        typed = clean_text(change.workspace_id)
        after.workspace_id = typed and clean_workspace_id(typed, field="workspace_id")
    if change.api_key is not None:
        after.api_key = clean_key(change.api_key)
    elif before.url and not same_origin(after.url, before.url):
        # A saved key does not follow a changed host.
        after.api_key = ""
    if change.max_context_tokens is not None:
        after.max_context_tokens = change.max_context_tokens
    _refuse_if_incomplete(after)
    return after


def save(*, actor: Person | None, change: Change) -> MemorySettings:
    with transaction.atomic():
        before = policy.locked()
        after = applied(before, change)
        if after.uses_honcho and after.target != before.target:
            sharing.check_settings(after, is_confirmed=change.confirm_shared_workspace)
        after.save()
        if after.target != before.target:
            reason = "Memory's provider, URL or workspace was changed." if after.is_enabled else "Memory was disabled."
            outbox.drop(Recording.objects.all(), reason)
            remarks.erase(Recording.objects.all())
        elif after.api_key != before.api_key:
            outbox.retry_failed(actor=actor)
        old, new = _for_audit(before), _for_audit(after)
        if before.api_key and after.api_key not in ("", before.api_key):
            new["API key"] = "replaced"
        audit.record_change(actor, "settings.changed", "changed the memory settings", before=old, after=new)
    if after.is_enabled:
        redaction.warm_up()
    return after


@transaction.atomic
def set_opt_out(*, actor: Person, agent: Agent, has_opted_out: bool) -> None:
    # A recording that is being stored holds this lock too, so it is either dropped here or never stored.
    policy.locked()
    if policy.has_opted_out(agent.pk) == has_opted_out:
        return
    if has_opted_out:
        OptOut.objects.get_or_create(pk=agent.pk)
        outbox.drop(Recording.objects.filter(session__agent_id=agent.pk), "Memory was turned off for this agent.")
    else:
        OptOut.objects.filter(pk=agent.pk).delete()
    audit.record(actor, "agent.changed", f"turned memory {'off' if has_opted_out else 'on'} for {agent.name}")


def _clean_base_url(text: str) -> str:
    if not clean_text(text):
        return ""
    url = clean_url(text)
    if URL(url).query_string:
        raise Refused("Enter Honcho's address without the part after the question mark.", field="url")
    return url.rstrip("/").removesuffix("/v3")


def _refuse_if_incomplete(config: MemorySettings) -> None:
    if config.uses_honcho and not config.url:
        raise Refused("Enter the URL of Honcho's REST API.", field="url")
    if config.uses_honcho and not config.workspace_id:
        raise Refused("Enter the Honcho workspace ID.", field="workspace_id")
    if not config.FEWEST_TOKENS <= config.max_context_tokens <= config.MOST_TOKENS:
        limits = f"{config.FEWEST_TOKENS} to {config.MOST_TOKENS:,}"
        raise Refused(f"The maximum of recalled tokens is from {limits}.", field="max_context_tokens")


def _for_audit(config: MemorySettings) -> dict[str, object]:
    return {
        "Provider": config.get_provider_display(),
        "URL": config.url,
        "Workspace": config.workspace_id,
        "API key": "saved" if config.api_key else "none",
        "Maximum recalled tokens": config.max_context_tokens,
    }
