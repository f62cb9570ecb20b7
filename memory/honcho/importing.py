"""Copying what Honcho knows about another application's peer, such as Slab's `operator`, to a person's own."""

from django.conf import settings

from connectors.catalog.honcho import peer_for_person
from core import audit
from core.errors import Refused
from core.models import Person
from memory import policy
from memory.honcho import knowledge
from memory.honcho.client import PAGE_SIZE, Honcho, run_or_refuse
from memory.honcho.replies import Conclusion, Resource


def copy_facts(*, from_peer: str, person: Person) -> int:
    """How many were new."""
    config = policy.saved()
    if not config.uses_honcho:
        raise Refused("Choose Honcho and that workspace in Settings → Memory first.")
    honcho = Honcho(config, seconds=settings.RECORD_SECONDS, is_patient=True)
    count = run_or_refuse(_copy(honcho, from_peer, peer_for_person(person.pk)))
    audit.record(None, "memory.imported", f"copied facts from the Honcho peer “{from_peer}” to {person}")
    return count


async def _copy(honcho: Honcho, from_peer: str, peer: str) -> int:
    """Honcho doesn't merge equal facts, so those that the peer already has are left out."""
    if not (theirs := await knowledge.conclusions_about(honcho, from_peer)):
        raise Refused(f"Honcho has no facts about a peer “{from_peer}” in this workspace. Check both names.")
    had = {conclusion.content for conclusion in await knowledge.conclusions_about(honcho, peer)}
    new = list(dict.fromkeys(conclusion.content for conclusion in reversed(theirs) if conclusion.content not in had))
    if new:
        await honcho.post("/peers", {"id": peer}, Resource)
    for start in range(0, len(new), PAGE_SIZE):
        batch = [{"content": text, "observer_id": peer, "observed_id": peer} for text in new[start : start + PAGE_SIZE]]
        await honcho.post("/conclusions", {"conclusions": batch}, list[Conclusion])
    return len(new)
