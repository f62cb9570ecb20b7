from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from agents.models import Agent
from approvals.models import Call, Status
from connectors.models import Connection
from core.models import Role
from doorkeep.pages.access import Request, page
from doorkeep.pages.forms.filters import one_of
from doorkeep.pages.navigation import Link
from doorkeep.pages.paging import Page
from doorkeep.records import timeline

PAGE_SIZE = 50


class CallFilter(forms.Form):
    status = forms.ChoiceField(label="Outcome", choices=[("", "Any outcome"), *Status.choices], required=False)

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.fields["agent"] = one_of(Agent.objects.live(), "name", label="Agent")
        self.fields["connection"] = one_of(Connection.objects.live(), "name", label="Connection")


@page(Role.VIEWER)
def activity(request: Request) -> HttpResponse:
    form, before = CallFilter(request.GET), request.GET.get("before")
    form.is_valid()
    chosen = {name: value for name, value in form.cleaned_data.items() if value}
    older = Call.objects.filter(pk__lt=before) if before else Call.objects.all()
    ids, older_than = timeline.page_of([timeline.search(older, chosen)], PAGE_SIZE)
    calls = Page(list(Call.objects.for_listing().filter(pk__in=ids)), older_than, not before)
    return render(request, "calls/activity.html", {"form": form, "page": calls, "is_filtered": bool(chosen)})


urlpatterns = [path("activity/", activity, name="activity")]
LINKS = [Link("sidebar", 60, "Activity", "activity", "activity")]
