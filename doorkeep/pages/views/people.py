"""Settings → People: invitations, roles, service accounts and deactivation."""

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from core import people, signin
from core.models import Person, Role
from core.text import clean_line
from doorkeep.pages.access import Request, page
from doorkeep.pages.forms import refusals_shown_on
from doorkeep.pages.forms.people import ProfileForm
from doorkeep.pages.forms.widgets import Choices
from doorkeep.pages.navigation import Link


class PersonForm(ProfileForm):
    role = forms.TypedChoiceField(
        choices=Role.choices,
        coerce=Role,
        initial=Role.OPERATOR,
        widget=Choices,
        help_text="Viewers look, operators also use agents, approvers also decide, and admins also configure.",
    )


class InvitationForm(PersonForm):
    username = forms.CharField(help_text="It can't be changed later.", widget=forms.TextInput({"autofocus": True}))

    field_order = ["username"]


class ServiceAccountForm(forms.Form):
    username = InvitationForm.base_fields["username"]


@page(Role.ADMIN)
def overview(request: Request) -> HttpResponse:
    search = clean_line(request.GET.get("search", ""))
    matches = Q(username__contains=search.casefold()) | Q(name__icontains=search) | Q(email__contains=search.lower())
    found = Person.objects.filter(matches).order_by("-is_active", "is_service", "username")
    context = {
        "people": Paginator(found, 50).get_page(request.GET.get("page")),
        "invited": set(signin.open_links().values_list("person", flat=True)),
        "search": search,
    }
    return render(request, "people/overview.html", context)


@page(Role.ADMIN)
def invite(request: Request) -> HttpResponse:
    form = InvitationForm(request.POST or None)
    if form.is_valid():
        with refusals_shown_on(form):
            return _show(request, signin.invite(actor=request.user, **form.cleaned_data))
    return render(request, "people/invite.html", {"form": form})


@page(Role.ADMIN)
def add_service_account(request: Request) -> HttpResponse:
    form = ServiceAccountForm(request.POST or None)
    if form.is_valid():
        with refusals_shown_on(form):
            return redirect(people.create(actor=request.user, is_service=True, **form.cleaned_data))
    return render(request, "people/service_account.html", {"form": form})


@page(Role.ADMIN)
def person_page(request: Request, person_id: str) -> HttpResponse:
    person = Person.objects.get(pk=person_id)
    form = (ProfileForm if person.is_service else PersonForm)(request.POST or None, initial=vars(person))
    if form.is_valid():
        with refusals_shown_on(form):
            people.update(actor=request.user, person=person, **form.cleaned_data)
            messages.success(request, f"The account of {person} is saved.")
            return redirect("account" if person == request.user and not person.is_admin else person)
        person.refresh_from_db()
    context = {
        "person": person,
        "form": form,
        "link": signin.open_links().filter(person=person).first(),
        "tokens": people.api_tokens_of(person),
    }
    return render(request, "people/person.html", context)


@page(Role.ADMIN)
@require_POST
def change_link(request: Request, person_id: str) -> HttpResponse:
    person = Person.objects.get(pk=person_id)
    if "withdraw" not in request.POST:
        return _show(request, signin.issue_link(actor=request.user, person=person))
    signin.withdraw_link(actor=request.user, person=person)
    messages.success(request, "The link no longer works.")
    return redirect(person)


@page(Role.ADMIN)
@require_POST
def set_active(request: Request, person_id: str) -> HttpResponse:
    person, active = Person.objects.get(pk=person_id), "reactivate" in request.POST
    people.set_active(actor=request.user, person=person, active=active)
    messages.success(request, f"{person} is {'active again' if active else 'deactivated'}.")
    return redirect(person)


def _show(request: Request, link: signin.IssuedLink) -> HttpResponse:
    return render(request, "people/link.html", {"link": link})


urlpatterns = [
    path("settings/people/", overview, name="people"),
    path("settings/people/invite/", invite, name="person-invite"),
    path("settings/people/add-service-account/", add_service_account, name="service-account-add"),
    path("settings/people/<person_id>/", person_page, name="person"),
    path("settings/people/<person_id>/link/", change_link, name="person-link"),
    path("settings/people/<person_id>/active/", set_active, name="person-active"),
]
LINKS = [Link("settings", 20, "People", "people", shown_to=Role.ADMIN)]
