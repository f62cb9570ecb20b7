"""Memory → Long-term memory: what is remembered about the person who is looking, and forgetting it."""

from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from django import forms
from django.core.exceptions import BadRequest
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils import timezone
from django.views.decorators.http import require_POST

from core.errors import Refused
from core.models import Person, Role
from doorkeep.pages import paging
from doorkeep.pages.access import Request, page
from doorkeep.pages.navigation import Link
from memory import facts, forgetting, policy, recall, remarks
from memory.models import Scope
from runs.models import Thread

FACTS_AT_ONCE = 50
MOST_REMARKS = 20
REPORTS_SHOWN_FOR = timedelta(hours=2)


class FactsForm(forms.Form):
    search = forms.CharField(required=False)
    offset = forms.IntegerField(required=False, min_value=0)


class ForgetForm(forms.Form):
    scope = forms.TypedChoiceField(choices=Scope.choices, coerce=Scope)
    id = forms.CharField(required=False)


@page(Role.VIEWER)
def overview(request: Request) -> HttpResponse:
    person = request.user
    sessions = paging.newest_first(request, facts.threads_of(person), size=20)
    recent = list(remarks.recent(person.pk).select_related("session")[:MOST_REMARKS])
    threads = _threads(session.thread_id for session in [*sessions.rows, *(remark.session for remark in recent)])
    context = {
        "config": policy.saved(),
        "page": sessions,
        "threads": [(session, threads.get(session.thread_id)) for session in sessions.rows],
        "remarks": [(remark, threads.get(remark.session.thread_id)) for remark in recent],
        "was_recorded": person.memory_sessions.filter(exists_at_honcho=True).exists(),
    }
    return render(request, "memory/overview.html", context | _reports(person))


@page(Role.VIEWER)
def fact_list(request: Request) -> HttpResponse:
    """Apart from the page, which a slow provider must not hold up."""
    asked = _cleaned(FactsForm(request.GET))
    offset = asked["offset"] or 0
    try:
        found = facts.about(request.user, search=asked["search"], limit=FACTS_AT_ONCE, offset=offset)
    except Refused as refusal:
        return render(request, "memory/facts.html", {"error": str(refusal)})
    threads = _threads(fact.thread_id for fact in found.facts if fact.thread_id)
    context = {
        "found": found,
        "facts": [(fact, threads.get(fact.thread_id or "")) for fact in found.facts],
        "search": asked["search"],
        "next_offset": offset + FACTS_AT_ONCE if offset + FACTS_AT_ONCE < found.total else None,
    }
    return render(request, "memory/facts.html", context)


@page(Role.VIEWER)
@require_POST
def preview(request: Request) -> HttpResponse:
    recalled = recall.preview(request.user, request.POST.get("prompt", ""))
    return render(request, "memory/preview.html", {"text": recalled.text, "outcome": recalled.event[1]})


@page(Role.VIEWER)
@require_POST
def forget(request: Request) -> HttpResponse:
    asked = _cleaned(ForgetForm(request.POST))
    forgetting.forget(request.user, asked["scope"], asked["id"])
    return redirect("memory")


@page(Role.VIEWER)
def reports(request: Request) -> HttpResponse:
    context = _reports(request.user)
    response = render(request, "memory/reports.html", context)
    if "was_working" in request.GET and not context["is_working"]:
        response["HX-Trigger"] = "forgotten"
    return response


def _reports(person: Person) -> dict[str, Any]:
    """The latest, and any earlier one that has not been carried out yet."""
    latest = person.forgettings.filter(created_at__gt=timezone.now() - REPORTS_SHOWN_FOR)[:1]
    unfinished = list(person.forgettings.filter(checked_at=None)[:5])
    shown = list(dict.fromkeys([*latest, *unfinished]))
    is_watched = any(report.due_at and report.remains for report in shown)
    return {"reports": shown, "is_working": bool(unfinished), "is_watched": is_watched}


def _threads(ids: Iterable[str]) -> dict[str, Thread]:
    return Thread.objects.select_related("agent").defer("session").in_bulk(set(ids))


def _cleaned(form: forms.Form) -> dict[str, Any]:
    if not form.is_valid():
        raise BadRequest
    return form.cleaned_data


urlpatterns = [
    path("memory/", overview, name="memory"),
    path("memory/facts/", fact_list, name="memory-facts"),
    path("memory/preview/", preview, name="memory-preview"),
    path("memory/forget/", forget, name="memory-forget"),
    path("memory/reports/", reports, name="memory-reports"),
]
LINKS = [
    Link("sidebar", 50, "Memory", "memory", "brain"),
    Link("memory", 10, "Long-term memory", "memory"),
]
