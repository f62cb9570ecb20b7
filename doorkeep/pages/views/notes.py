"""Memory → Notes: what a person may read of built-in memory, in every connection or narrowed to one."""

import re

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.db.models import prefetch_related_objects
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.urls import path

from connectors.models import Connection
from connectors.notes import reading, search
from core.models import Role
from core.text import clean_line
from doorkeep.pages.access import Request, page
from doorkeep.pages.navigation import Link
from doorkeep.pages.paging import Page, newest_first


@page(Role.VIEWER)
def notes(request: Request, connection_id: str | None = None) -> HttpResponse:
    connection = Connection.objects.live().get(pk=connection_id, connector_key="builtin") if connection_id else None
    if request.method == "POST":
        return _delete(request, connection_id)
    if not re.fullmatch(r"[0-9]{0,18}", request.GET.get("before", "")):
        raise BadRequest
    visible, query = reading.visible_to(request.user, connection_id), clean_line(request.GET.get("search", ""))
    if query:
        shelves = reading.shelves_of(request.user, connection_id)
        shown = Page(search.search(shelves, query, limit=search.MAX_RESULTS), older_than=None, is_newest=True)
    else:
        shown = newest_first(request, visible)
    prefetch_related_objects(shown.rows, "connection", "author")
    context = {
        "connection": connection,
        "query": query,
        "page": shown,
        "is_cut": bool(query) and len(shown.rows) == search.MAX_RESULTS,
        "notes": [(note, reading.may_delete(request.user, note)) for note in shown.rows],
        "has_own": any(note.owner_id for note in shown.rows),
    }
    return render(request, "notes/notes.html", context)


def _delete(request: Request, connection_id: str | None) -> HttpResponse:
    if "all" in request.POST:
        count = reading.delete_own(actor=request.user, connection_id=connection_id)
        messages.success(request, f"{count:,} note{pluralize(count, ' is,s are')} deleted.")
        return redirect(request.path)
    note = reading.visible_to(request.user, connection_id).filter(id=clean_line(request.POST.get("note", ""))).first()
    if note:
        reading.delete(actor=request.user, note=note)
    messages.success(request, "The note is deleted." if note else "That note was already gone.")
    return redirect(request.get_full_path())


urlpatterns = [
    path("memory/notes/", notes, name="notes"),
    path("memory/notes/<connection_id>/", notes, name="connection-notes"),
]
LINKS = [Link("memory", 20, "Notes", "notes")]
