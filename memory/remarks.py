"""What a person said in the last hour. Honcho can take half of that to learn a short correction."""

import re
from collections.abc import Container, Sequence
from datetime import datetime, timedelta

from django.db.models import QuerySet
from django.utils import timezone

from memory.frame import Remark
from memory.models import Recording

LIFETIME = timedelta(hours=1)
LONGEST = 2000
MOST = 50

_WORD = re.compile(r"\w{4,}")


def recent(person_id: str) -> QuerySet[Recording]:
    """Newest first."""
    kept = Recording.objects.filter(remark__isnull=False, created_at__gt=_cutoff(), session__person=person_id)
    return kept.defer("text").order_by("-created_at")


def from_other_threads(person_id: str, thread_id: str) -> list[str]:
    others = recent(person_id).exclude(session__thread_id=thread_id)
    return [remark for remark in others.values_list("remark", flat=True)[:MOST] if remark]


def by_importance(newest_first: Sequence[str], prompt: str) -> list[Remark]:
    """The newest, then those that share the most words with the prompt, so that small talk doesn't crowd them out."""
    asked = words_in(prompt)
    found = [Remark(text, age) for age, text in enumerate(newest_first)]
    return found[:1] + sorted(found[1:], key=lambda remark: -len(asked & words_in(remark.text)))


def words_in(text: str) -> set[str]:
    return set(_WORD.findall(text.casefold()))


def erase(recordings: QuerySet[Recording]) -> None:
    recordings.filter(remark__isnull=False).update(remark=None)


def erase_echoes(person_id: str, fact: str, *, sessions: Container[str] = ()) -> None:
    """A remark would bring a forgotten fact straight back: one from its sessions, or one that has half of its words."""
    words = words_in(fact)
    echoes = [
        recording.pk
        for recording in recent(person_id).select_related("session")
        if recording.session.honcho_id in sessions or 2 * len(words & words_in(recording.remark)) >= max(len(words), 1)
    ]
    erase(Recording.objects.filter(pk__in=echoes))


def on_notes_deleted(*, owner_id: str, text: str | None = None, **_: object) -> None:
    if text is None:
        erase(Recording.objects.filter(session__person=owner_id))
    else:
        erase_echoes(owner_id, text)


def erase_expired() -> None:
    erase(Recording.objects.filter(created_at__lte=_cutoff()))


def _cutoff() -> datetime:
    return timezone.now() - LIFETIME
