"""Settings → Account: everyone's own name, ways of signing in and API tokens."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from core import people
from core.models import ApiToken, Person, Role
from doorkeep.accounts import sessions, sso
from doorkeep.pages.access import Request, page
from doorkeep.pages.forms import refusals_shown_on
from doorkeep.pages.forms.people import PasswordForm, ProfileForm
from doorkeep.pages.forms.widgets import SecretInput
from doorkeep.pages.navigation import Link


class ChangePasswordForm(PasswordForm):
    current_password = forms.CharField(strip=False, widget=SecretInput({"autocomplete": "current-password"}))

    field_order = ["current_password", "password"]

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.fields["password"].label = "New password"


class ApiTokenForm(forms.Form):
    name = forms.CharField(label="Where it will be used", required=False)

    prefix = "token"


@page(Role.VIEWER)
def account(request: Request) -> HttpResponse:
    """Each form's button says which one was sent."""
    person, sent, token = Person.objects.get(pk=request.user.pk), request.POST.get("form"), None
    profile = ProfileForm(request.POST if sent == "profile" else None, initial=vars(person))
    password = ChangePasswordForm(request.POST if sent == "password" else None)
    new_token = ApiTokenForm(request.POST if sent == "token" else None)
    if sent == "sso":
        return sso.leave(request, person_id=person.pk)
    if profile.is_valid():
        with refusals_shown_on(profile):
            people.update(actor=person, person=person, **profile.cleaned_data)
            messages.success(request, "Your profile is saved.")
            return redirect("account")
    if password.is_valid():
        with refusals_shown_on(password):
            sessions.change_password(request, person=request.user, **password.cleaned_data)
            update_session_auth_hash(request, request.user)
            messages.success(request, "Your password is changed, and your other sessions have ended.")
            return redirect("account")
    if new_token.is_valid():
        with refusals_shown_on(new_token):
            token = people.issue_api_token(actor=person, person=person, **new_token.cleaned_data)
            new_token = ApiTokenForm()
    context = {
        "profile_form": profile,
        "password_form": password,
        "token_form": new_token,
        "new_token": token,
        "tokens": people.api_tokens_of(person),
        "sso": sso.provider_name,
    }
    return render(request, "people/account.html", context)


@page(Role.VIEWER)
@require_POST
def revoke_token(request: Request, token_id: str) -> HttpResponse:
    token = ApiToken.objects.get(pk=token_id, revoked_at=None)
    people.revoke_api_token(actor=request.user, token=token)
    messages.success(request, f"The API {token} is revoked.")
    return redirect("account" if token.person == request.user else token.person)


urlpatterns = [
    path("settings/account/", account, name="account"),
    path("settings/api-tokens/<token_id>/revoke/", revoke_token, name="api-token-revoke"),
]
LINKS = [Link("settings", 10, "Account", "account")]
