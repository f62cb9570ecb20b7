"""Which notes a person may read and delete. Another person's own notes are never among them, even for an admin."""

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.template.defaultfilters import pluralize

from connectors import grants
from connectors.models import Connection
from connectors.notes import keeping
from connectors.notes.models import Note
from connectors.notes.shelves import Shelf
from connectors.signals import notes_deleted
from core import audit
from core.models import Person


def shelves_of(person: Person, connection_id: str | None = None) -> list[Shelf]:
    """Their own on every built-in connection, removed ones too, and the shared ones that their agents may use."""
    built_in = Connection.objects.filter(connector_key="builtin").prefetch_related("grants__people")
    shelves = []
    for connection in built_in.filter(pk=connection_id) if connection_id else built_in:
        shelves.append(Shelf(connection.pk, person.pk))
        if person.is_admin or (person.is_operator and grants.choose(connection.grants.all(), person)):
            shelves.append(Shelf(connection.pk, None))
    return shelves


def visible_to(person: Person, connection_id: str | None = None) -> QuerySet[Note]:
    return Note.objects.filter(shelf__in=[shelf.key for shelf in shelves_of(person, connection_id)]).defer("terms")


def may_delete(person: Person, note: Note) -> bool:
    return note.owner_id == person.pk or (note.owner_id is None and (note.author_id == person.pk or person.is_admin))


@transaction.atomic
def delete(*, actor: Person, note: Note) -> None:
    if not may_delete(actor, note):
        raise PermissionDenied("A shared note can be deleted by the person it was saved for, or by an admin.")
    keeping.delete(note)
    which = "one of their notes" if note.owner_id else "a shared note"
    audit.record(actor, "note.deleted", f"deleted {which} in {note.connection}")


@transaction.atomic
def delete_own(*, actor: Person, connection_id: str | None = None) -> int:
    """All of the person's own notes. Shared ones stay."""
    count, _ = visible_to(actor, connection_id).filter(owner=actor).delete()
    if count:
        notes_deleted.send(Note, owner_id=actor.pk)
        audit.record(actor, "note.deleted", f"deleted {count:,} note{pluralize(count)} of their own")
    return count
