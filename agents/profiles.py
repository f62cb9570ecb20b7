"""Creating, changing, stopping and removing agents."""

from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass

from django.db import transaction
from django.utils import timezone
from django.utils.text import slugify

from agents.models import Agent
from agents.signals import agent_stopped
from core import audit, policy_cache, redaction
from core.errors import Refused
from core.models import Person
from core.text import clean_line, clean_name, clean_text, first_free, within

MAX_HOLD_SECONDS = 600
MAX_EXPIRY_SECONDS = 30 * 24 * 3600
MAX_INSTRUCTIONS = 50_000


@dataclass(frozen=True, kw_only=True)
class Profile:
    """None leaves a part as it is, or at its default."""

    name: str | None = None
    role: str | None = None
    instructions: str | None = None
    client: str | None = None
    hold_seconds: float | None = None
    expiry_seconds: float | None = None

    def __post_init__(self) -> None:
        # The audit log gets instructions redacted, and the scanner is too slow to load inside a transaction.
        if self.instructions:
            redaction.warm_up()


def find(agent_id: str, *, field: str = "agent") -> Agent:
    return find_all([agent_id], field=field)[0]


def find_all(ids: Iterable[str], *, field: str) -> list[Agent]:
    wanted = set(map(clean_line, ids))
    found = Agent.objects.live().in_bulk(wanted)
    if missing := wanted - found.keys():
        raise Refused(f"There is no agent with the id “{min(missing)[:80]}”.", field=field)
    return list(found.values())


@transaction.atomic
def create(*, actor: Person, profile: Profile) -> Agent:
    agent = Agent(name=clean_name(profile.name or ""))
    _apply(agent, profile)
    # This locks the policy's row, so that two namesakes can't both find the same slug free.
    policy_cache.changed()
    agent.slug = _free_slug(agent.name)
    agent.save(force_insert=True)
    _record(actor, "agent.created", f"added the agent {agent}", before=None, after=agent)
    return agent


@transaction.atomic
def update(*, actor: Person, agent: Agent, profile: Profile) -> None:
    """The slug stays, since other agents know this one by it."""
    agent.refresh_from_db(from_queryset=Agent.objects.select_for_update(no_key=True))
    before = copy(agent)
    _apply(agent, profile)
    agent.save()
    _record(actor, "agent.changed", f"changed the agent {agent}", before=before, after=agent)


@transaction.atomic
def set_stopped(*, actor: Person, agent: Agent, stopped: bool) -> None:
    if stopped == (agent.stopped_at is not None):
        return
    agent.stopped_at = timezone.now() if stopped else None
    agent.save(update_fields=["stopped_at"])
    if stopped:
        agent_stopped.send(Agent, agent=agent, reason=f"{agent} was stopped.")
    audit.record(actor, "agent.changed", f"{'stopped' if stopped else 'resumed'} the agent {agent}")


@transaction.atomic
def remove(*, actor: Person, agent: Agent) -> None:
    agent.removed_at = timezone.now()
    agent.save(update_fields=["removed_at"])
    agent.tokens.filter(revoked_at=None).update(revoked_at=agent.removed_at)
    agent.chosen_connections.clear()
    agent.rules.all().delete()
    agent_stopped.send(Agent, agent=agent, reason=f"{agent} was removed.")
    audit.record(actor, "agent.removed", f"removed the agent {agent}")


def _apply(agent: Agent, profile: Profile) -> None:
    if profile.name is not None:
        agent.name = clean_name(profile.name)
    if profile.role is not None:
        agent.role = within(clean_line(profile.role), 160, what="A role", field="role")
    if profile.instructions is not None:
        text = clean_text(profile.instructions)
        agent.instructions = within(text, MAX_INSTRUCTIONS, what="Instructions", field="instructions")
    if profile.client is not None:
        agent.client = profile.client
    if profile.hold_seconds is not None:
        if not 0 <= profile.hold_seconds <= MAX_HOLD_SECONDS:
            raise Refused(f"The hold time is between 0 and {MAX_HOLD_SECONDS} seconds.", field="hold_seconds")
        agent.hold_seconds = profile.hold_seconds
    if profile.expiry_seconds is not None:
        if not 0 < profile.expiry_seconds <= MAX_EXPIRY_SECONDS:
            raise Refused("The expiry is above 0 and at most 30 days.", field="expiry_seconds")
        agent.expiry_seconds = profile.expiry_seconds


def _free_slug(name: str) -> str:
    stem = slugify(name, allow_unicode=True)[:80] or "agent"
    taken = set(Agent.objects.live().filter(slug__startswith=stem).values_list("slug", flat=True))
    return first_free(stem, taken, gap="-")


def _record(actor: Person, kind: str, summary: str, *, before: Agent | None, after: Agent) -> None:
    """Nothing ever leaves the audit log, so a key that was pasted into the instructions must not enter it."""
    was, now = _for_audit(before) if before else {}, _for_audit(after)
    texts = before.instructions if before else "", after.instructions
    if texts[0] != texts[1]:
        old, new = (redaction.redact(text) if text else None for text in texts)
        was["Instructions"], now["Instructions"] = old, "the same, with another credential" if new == old else new
    audit.record_change(actor, kind, summary, before=was, after=now)


def _for_audit(agent: Agent) -> dict[str, object]:
    return {
        "Name": agent.name,
        "Role": agent.role,
        "Client": agent.client or None,
        "Hold seconds": agent.hold_seconds,
        "Expiry seconds": agent.expiry_seconds,
    }
