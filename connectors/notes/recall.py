"""What built-in memory brings to the start of a run."""

from connectors.models import Connection
from connectors.notes import search
from connectors.notes.models import Note
from connectors.notes.shelves import Shelf


def best_notes(person_id: str, prompt: str, *, limit: int = 10) -> list[Note]:
    """The person's own notes that match, best first, from the running built-in connections."""
    running = Connection.objects.live().filter(connector_key="builtin", is_paused=False).values_list("pk", flat=True)
    shelves = [Shelf(pk, person_id) for pk in running]
    return search.search(shelves, prompt, limit=limit)
