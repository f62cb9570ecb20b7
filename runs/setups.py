"""Choosing an agent's adapter and saving its settings."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass

from django.db import transaction

from agents.models import Agent
from connectors import credentials
from connectors.stdio import commands
from core import audit
from core.addresses import same_origin, typed_or_saved
from core.errors import Refused
from core.models import Person
from core.text import clean_line
from runs import adapters
from runs.models import Setup

SECRET_PARTS = frozenset({"api_key", "headers", "environment"})


@dataclass(frozen=True, kw_only=True)
class Change:
    """None leaves a part as it is. Headers and variables are merged by name, and None as a value removes one."""

    type: str | None = None
    url: str | None = None
    model: str | None = None
    command: str | Sequence[str] | None = None
    folder: str | None = None
    api_key: str | None = None
    headers: Mapping[str, str | None] | None = None
    environment: Mapping[str, str | None] | None = None
    timeout_seconds: float | None = None


def of(agent: Agent) -> Setup | None:
    return Setup.objects.filter(agent=agent).first()


@transaction.atomic
def save(*, actor: Person, agent: Agent, change: Change) -> None:
    Agent.objects.select_for_update().get(pk=agent.pk)
    setup = of(agent) or Setup(agent=agent)
    before, old_credential, old_url = _for_audit(setup), setup.credential, setup.options.get("url")
    given = {name: value for name, value in asdict(change).items() if value is not None}
    adapter = adapters.get(clean_line(given.pop("type", setup.adapter_key)).lower())
    _set_timeout(setup, given.pop("timeout_seconds", setup.timeout_seconds))
    if unknown := given.keys() - adapter.takes:
        raise Refused(f"The {adapter.name} adapter takes no {min(unknown).replace('_', ' ')}.")
    if "url" in given:
        given["url"] = typed_or_saved(given["url"], old_url or "")

    is_another_agent = adapter.key != setup.adapter_key
    kept = {} if is_another_agent else setup.options
    setup.adapter_key, setup.options = adapter.key, adapter.clean(kept | given)
    if "command" in given:
        setup.options["command"] = commands.restored(setup.options["command"], kept.get("command", []))
    if not is_another_agent and old_url and not same_origin(old_url, setup.options["url"]):
        is_another_agent = True
        if old_credential and not given.keys() & SECRET_PARTS:
            field, what = ("api_key", "key") if "api_key" in old_credential else ("headers", "headers")
            raise Refused(f"The URL names another host, so enter the {what} again.", field=field)
    # Neither a saved key nor a session follows a changed host.
    typed = {name: given[name] for name in given.keys() & SECRET_PARTS}
    setup.credential = credentials.merged({} if is_another_agent else old_credential, **typed)
    if is_another_agent:
        agent.threads.filter(is_outside=False, session__isnull=False).update(session=None)
    setup.save()

    audit.record_change(
        actor, "agent.changed", f"changed the adapter of {agent}", before=before, after=_for_audit(setup)
    )
    if setup.credential != old_credential:
        audit.record(actor, "agent.changed", f"changed the adapter's credential of {agent}")


@transaction.atomic
def remove(*, actor: Person, agent: Agent) -> None:
    if Setup.objects.filter(agent=agent).delete()[0]:
        agent.threads.filter(is_outside=False, session__isnull=False).update(session=None)
        audit.record(actor, "agent.changed", f"removed the adapter of {agent}")


def secrets(setup: Setup) -> list[str]:
    """Values to strike from whatever the agent sends back."""
    in_command = commands.secrets(setup.options.get("command", []), setup.credential.get("environment", {}))
    in_url = credentials.secrets_in_url(setup.options.get("url", ""))
    return [*credentials.secrets(setup.credential), *in_url, *in_command]


def _set_timeout(setup: Setup, seconds: float) -> None:
    if not 0 < seconds <= Setup.MAX_TIMEOUT_SECONDS:
        limit = f"{Setup.MAX_TIMEOUT_SECONDS:,}"
        raise Refused(f"The time limit is above 0 and at most {limit} seconds.", field="timeout_seconds")
    setup.timeout_seconds = seconds


def _for_audit(setup: Setup) -> dict[str, object]:
    if not setup.adapter_key:
        return {}
    return {
        "Adapter": setup.adapter.name,
        "URL": setup.shown_url or None,
        "Model": setup.options.get("model"),
        "Program": setup.options.get("command", [None])[0],
        "Time limit": setup.timeout_seconds,
    }
