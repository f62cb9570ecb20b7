"""Saving notes, with the terms that find them, and deleting them."""

from django.db import transaction

from connectors.notes import words
from connectors.notes.models import Note
from connectors.notes.shelves import Shelf
from connectors.signals import notes_deleted
from core.errors import Refused
from core.text import clean_line, clean_text, within


def remember(shelf: Shelf, text: str, *, author_id: str) -> Note:
    """Text that the shelf already holds gives the note that holds it."""
    note = new_note(shelf, text, author_id=author_id)
    with transaction.atomic():
        Note.objects.bulk_create([note], ignore_conflicts=True)
        return Note.objects.get(fingerprint=note.fingerprint)


def new_note(shelf: Shelf, text: str, *, author_id: str) -> Note:
    text = within(clean_text(text), Note.MAX_CHARACTERS, what="A note", field="text")
    if not text:
        raise Refused("The text is empty, so there is nothing to remember.", field="text")
    note = Note(connection_id=shelf.connection_id, owner_id=shelf.owner_id, author_id=author_id, text=text)
    return _indexed(note, shelf)


def delete(note: Note) -> None:
    """Call it inside a transaction."""
    note.delete()
    if note.owner_id:
        notes_deleted.send(Note, owner_id=note.owner_id, text=note.text)


def index_again() -> None:
    """The index holds keyed hashes, so a new secret needs a new index."""
    notes, last = Note.objects.order_by("number").defer("terms"), 0
    while batch := list(notes.filter(number__gt=last)[:200]):
        indexed = [_indexed(note, Shelf(note.connection_id, note.owner_id)) for note in batch]
        Note.objects.bulk_update(indexed, ["fingerprint", "terms"])
        last = batch[-1].number


def _indexed(note: Note, shelf: Shelf) -> Note:
    note.shelf, note.fingerprint = shelf.key, shelf.fingerprint(clean_line(note.text))
    note.terms = " ".join(sorted(map(shelf.term, words.forms_in_note(note.text))))
    return note
