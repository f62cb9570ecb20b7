from django import forms
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.views import LoginView, LogoutView
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from core import first_admin, signin, tokens
from doorkeep.accounts import sessions, sso
from doorkeep.pages.forms import refusals_shown_on
from doorkeep.pages.forms.people import PasswordForm


class SignInForm(AuthenticationForm):
    error_messages = {**AuthenticationForm.error_messages, "invalid_login": "The username or the password is wrong."}


class FirstAdminForm(PasswordForm):
    username = forms.CharField(widget=forms.TextInput({"autofocus": True, "autocomplete": "username"}))

    field_order = ["username", "password"]


def create_first_admin(request: HttpRequest, token: str) -> HttpResponse:
    if not first_admin.accepts(token):
        return _dead_link(request, "each start replaces it. Sign in, or use the link that the newest start printed")
    form = FirstAdminForm(request.POST or None)
    if form.is_valid():
        with refusals_shown_on(form):
            sessions.start(request, first_admin.create(token=token, **form.cleaned_data))
            return redirect("home")
    return render(request, "signin/first_admin.html", {"form": form})


def use_link(request: HttpRequest, token: str) -> HttpResponse:
    """Opening the link doesn't spend it: chat programs and mail scanners open links too."""
    link = signin.open_links().filter(token_hash=tokens.hash_of(token)).first()
    if link is None:
        return _dead_link(request, "only for a few days. Sign in, or ask an admin for a new one")
    if "sso" in request.POST:
        return sso.leave(request, link_hash=link.token_hash)
    form = PasswordForm(request.POST or None)
    if form.is_valid():
        with refusals_shown_on(form):
            with transaction.atomic():
                signin.set_password(person=signin.use_link(link), **form.cleaned_data)
            sessions.start(request, link.person)
            return redirect("home")
    return render(request, "signin/link.html", {"form": form, "person": link.person, "sso": sso.provider_name})


def _dead_link(request: HttpRequest, advice: str) -> HttpResponse:
    context = {"title": "This link no longer works", "text": f"It works once, and {advice}."}
    return render(request, "error.html", context, status=404)


_sign_in = LoginView.as_view(
    template_name="signin/sign_in.html",
    form_class=SignInForm,
    extra_context={"needs_admin": first_admin.is_needed, "sso": sso.provider_name},
)

urlpatterns = [
    path("setup/<token>/", create_first_admin, name="first-admin"),
    path("welcome/<token>/", use_link, name="one-time-link"),
    path("sign-in/", _sign_in, name="sign-in"),
    path("sign-in/sso/", sso.leave, name="sso"),
    path("sign-in/sso/callback/", sso.come_back, name="sso-callback"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
]
