"""Built-in memory as an upstream, so that its calls take the same path as any other's."""

from django.db import Error, transaction

from connectors.notes import keeping, search
from connectors.notes.models import Note
from connectors.notes.shelves import Shelf
from connectors.own_tools import json_result, tool_definition
from connectors.upstream import OutcomeUnknown, Target, ToolCall, text_result
from core.db.threads import in_thread
from core.errors import Refused
from core.jsontext import JsonObject
from core.models import Person
from core.text import clean_line

MOST_FOUND = 10
MOST_LISTED = 50

NO_PERSONAL_MEMORY = (
    "This agent runs under a service account, which has no personal memory. Nothing was saved, read or deleted. "
    "An admin can give it a built-in memory connection that is set to shared."
)

DEFINITIONS = [
    tool_definition(
        "remember",
        "Save one lasting fact, preference or decision as a short note that makes sense by itself.",
        required={"text": {"type": "string", "description": "The note.", "maxLength": Note.MAX_CHARACTERS}},
        hints={"readOnlyHint": False, "destructiveHint": False, "idempotentHint": True},
    ),
    tool_definition(
        "search_memories",
        f"Find up to {MOST_FOUND} saved notes, best match first. It matches words, not meanings, so try synonyms too.",
        required={"query": {"type": "string", "description": "Words that the note is likely to contain."}},
        hints={"readOnlyHint": True},
    ),
    tool_definition(
        "list_memories",
        f"List the {MOST_LISTED} newest notes. Use search_memories to reach older ones.",
        hints={"readOnlyHint": True},
    ),
    tool_definition(
        "forget",
        "Delete one note for good.",
        required={"id": {"type": "string", "description": "The note's id, from search_memories or list_memories."}},
        hints={"readOnlyHint": False, "destructiveHint": True},
    ),
]


class NoteTools:
    def __init__(self, target: Target) -> None:
        self._target = target

    async def list_tools(self) -> list[JsonObject]:
        return DEFINITIONS

    async def call(self, call: ToolCall) -> JsonObject:
        try:
            return json_result(await in_thread(self._run, call))
        except Refused as refusal:
            return text_result(str(refusal), is_error=True)
        except Error:
            raise OutcomeUnknown("Doorkeep's database did not answer.") from None

    async def close(self) -> None:
        pass

    def _run(self, call: ToolCall) -> JsonObject:
        shelf = self._shelf_of(call.person_id)
        match call.name, call.arguments:
            case "remember", {"text": str(text)}:
                return {"id": keeping.remember(shelf, text, author_id=call.person_id).id, "saved": True}
            case "search_memories", {"query": str(query)}:
                return {"memories": [_shown(note) for note in search.search([shelf], query, limit=MOST_FOUND)]}
            case "list_memories", _:
                newest = shelf.notes.defer("terms")[: MOST_LISTED + 1]
                return {"memories": list(map(_shown, newest))[:MOST_LISTED], "hasMore": len(newest) > MOST_LISTED}
            case "forget", {"id": str(note_id)}:
                return _forget(shelf, clean_line(note_id))
        raise Refused(f"These arguments don't fit {call.name}. Check the connection's pinned arguments.")

    def _shelf_of(self, person_id: str) -> Shelf:
        shelf = Shelf.reached_by(person_id, self._target.connection_id, self._target.config)
        if shelf.owner_id is not None and not Person.objects.filter(pk=person_id, is_service=False).exists():
            raise Refused(NO_PERSONAL_MEMORY)
        return shelf


@transaction.atomic
def _forget(shelf: Shelf, note_id: str) -> JsonObject:
    """Someone else's note gets the same answer as none. The result leaves the text out, since deciders can read it."""
    note = shelf.notes.filter(id=note_id).first()
    if note is None:
        raise Refused("There is no note with that id, so nothing was deleted. Find the id with search_memories.")
    keeping.delete(note)
    return {"id": note_id, "forgotten": True}


def _shown(note: Note) -> JsonObject:
    return {"id": note.id, "text": note.text, "savedAt": note.created_at.isoformat(timespec="seconds")}
