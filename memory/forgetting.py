"""Forgetting. What Doorkeep holds goes at once; what Honcho holds is left to `erasure`."""

from django.core.exceptions import ObjectDoesNotExist
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from connectors.catalog.honcho import peer_for_person
from connectors.notes import keeping
from connectors.notes.models import Note
from core import audit
from core.errors import Refused
from core.models import Person
from memory import erasure, outbox, policy, remarks
from memory.honcho import knowledge
from memory.honcho.client import Honcho, run_or_refuse
from memory.models import Forgetting, MemorySettings, Provider, Recording, Scope, Session

_REASON = "The person asked to forget it."


def forget(person: Person, scope: Scope, subject_id: str = "") -> Forgetting:
    if (scope == Scope.EVERYTHING) == bool(subject_id):
        raise Refused("Give the id of a fact or a thread, and none to forget everything.", field="id")
    if scope == Scope.EVERYTHING:
        return _forget_everything(person)
    return _forget_fact(person, subject_id) if scope == Scope.FACT else _forget_thread(person, subject_id)


def _forget_fact(person: Person, fact_id: str) -> Forgetting:
    config = policy.saved()
    forgetting = Forgetting(person=person, scope=Scope.FACT, target=config.target)
    text = _find_at_honcho(config, forgetting, fact_id) if config.uses_honcho else ""
    with transaction.atomic():
        if config.uses_honcho:
            remarks.erase_echoes(person.pk, text, sessions=forgetting.sessions)
        else:
            keeping.delete(Note.objects.get(owner=person, id=fact_id))
        return _begin(forgetting, at_honcho=config.uses_honcho)


@transaction.atomic
def _forget_thread(person: Person, thread_id: str) -> Forgetting:
    config, sessions = policy.locked(), person.memory_sessions.filter(thread_id=thread_id)
    if not sessions.exists():
        raise Session.DoesNotExist
    return _forget_sessions(config, Forgetting(person=person, scope=Scope.THREAD), sessions)


@transaction.atomic
def _forget_everything(person: Person) -> Forgetting:
    """It reaches the saved Honcho workspace even while memory is disabled, if anything was recorded there."""
    config = policy.locked()
    Note.objects.filter(owner=person).delete()
    return _forget_sessions(config, Forgetting(person=person, scope=Scope.EVERYTHING), person.memory_sessions.all())


def _forget_sessions(config: MemorySettings, forgetting: Forgetting, sessions: QuerySet[Session]) -> Forgetting:
    recordings = Recording.objects.filter(session__in=sessions)
    outbox.drop(recordings, _REASON)
    remarks.erase(recordings)
    sessions.filter(forgotten_at=None).update(forgotten_at=timezone.now())
    at_honcho = sessions.exclude(target=Provider.BUILTIN)
    # Sessions of other targets are named too: another URL may be another way to the same server.
    forgetting.sessions = [session.honcho_id for session in at_honcho]
    forgetting.uncleared_sessions = [session.honcho_id for session in at_honcho if session.exists_at_honcho]
    forgetting.target = config.honcho_target
    forgetting.is_also_elsewhere = at_honcho.filter(exists_at_honcho=True).exclude(target=forgetting.target).exists()
    within_reach = at_honcho.filter(target=forgetting.target).update(exists_at_honcho=False)
    return _begin(forgetting, at_honcho=config.uses_honcho or bool(within_reach))


def _begin(forgetting: Forgetting, *, at_honcho: bool) -> Forgetting:
    if at_honcho:
        forgetting.due_at = timezone.now()
        erasure.hand_to_workers([forgetting.pk])
    else:
        forgetting.checked_at = timezone.now()
    forgetting.save(force_insert=True)
    audit.record(forgetting.person, "memory.forgotten", f"had memory forget {forgetting.get_scope_display()}")
    return forgetting


def _find_at_honcho(config: MemorySettings, forgetting: Forgetting, fact_id: str) -> str:
    """The fact's text, if it is about this person. Its copies and their sessions are noted on the forgetting."""
    honcho, peer = Honcho.for_a_person(config), peer_for_person(forgetting.person_id)
    card = run_or_refuse(knowledge.card_of(honcho, peer))
    conclusions = run_or_refuse(knowledge.conclusions_about(honcho, peer))
    texts = card | {conclusion.id: conclusion.content for conclusion in conclusions}
    if fact_id not in texts:
        raise ObjectDoesNotExist
    forgetting.fact_ids = [key for key, text in texts.items() if text == texts[fact_id]]
    copies = (conclusion for conclusion in conclusions if conclusion.id in forgetting.fact_ids)
    forgetting.sessions = [conclusion.session_id for conclusion in copies if conclusion.session_id]
    return texts[fact_id]
