from datetime import date, datetime, time, timedelta
from typing import Any

from django import forms
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.urls import path
from django.utils import timezone

from agents.models import Agent
from core.models import Person, Role, Topic
from doorkeep.pages.access import Request, page
from doorkeep.pages.forms.filters import one_of
from doorkeep.pages.navigation import Link
from doorkeep.pages.paging import Page
from doorkeep.records import export
from doorkeep.records.selection import Selection

PAGE_SIZE = 50


class AuditFilter(forms.Form):
    topic = forms.ChoiceField(label="What", choices=[("", "Everything"), *Topic.choices], required=False)
    search = forms.CharField(label="Search, except in calls", required=False, max_length=200, widget=forms.SearchInput)
    since = forms.DateField(label="From", required=False, widget=forms.DateInput({"type": "date"}))
    until = forms.DateField(label="To", required=False, widget=forms.DateInput({"type": "date"}))

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.fields["person"] = one_of(Person.objects.all(), "username", label="Person")
        self.fields["agent"] = one_of(Agent.objects.all(), "name", label="Agent")
        self.order_fields(["topic", "person", "agent"])

    def selection(self, *, before: str | None = None) -> Selection:
        chosen = self.cleaned_data
        return Selection(
            topic=chosen["topic"],
            person_id=chosen["person"],
            agent_id=chosen["agent"],
            search=chosen["search"],
            since=chosen["since"] and _start_of(chosen["since"]),
            until=chosen["until"] and _start_of(min(chosen["until"], timezone.localdate()) + timedelta(days=1)),
            before=before,
        )


@page(Role.ADMIN)
def audit(request: Request) -> HttpResponseBase:
    form, before, wanted = AuditFilter(request.GET), request.GET.get("before"), request.GET.get("export")
    if not form.is_valid():
        return render(request, "audit/log.html", {"form": form}, status=400)
    if wanted in list(export.Format):
        return export.download(actor=request.user, selection=form.selection(), format=export.Format(wanted))
    entries, older_than = form.selection(before=before).quick_page(PAGE_SIZE)
    return render(request, "audit/log.html", {"form": form, "page": Page(entries, older_than, not before)})


def _start_of(day: date) -> datetime:
    return timezone.make_aware(datetime.combine(day, time.min))


urlpatterns = [path("audit/", audit, name="audit")]
LINKS = [Link("sidebar", 70, "Audit", "audit", "scroll-text", Role.ADMIN)]
