from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import ObjectDoesNotExist
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.utils.cache import add_never_cache_headers
from django.utils.http import url_has_allowed_host_and_scheme
from django_htmx.http import HttpResponseClientRedirect

from core.errors import Refused
from doorkeep.pages import errors


class PageMiddleware:
    """What every page does alike, so that views can call a service and nothing more."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: Any) -> HttpResponse:
        response = self.get_response(request)
        if isinstance(response, HttpResponseRedirect):
            response = _redirected(request, response)
        # Pages show arguments and new tokens, which no cache should keep.
        add_never_cache_headers(response)
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, ObjectDoesNotExist):
            return errors.not_found(request, error)
        if isinstance(error, Refused):
            # A refusal outside any form: say why, on the page that the person came from.
            messages.error(request, str(error))
            return HttpResponseRedirect(_page_posted_from(request))
        return None


def _redirected(request: Any, redirect: HttpResponseRedirect) -> HttpResponse:
    """Signing in leads back to a page: never to a part of one, nor to an address that only takes a POST."""
    if not redirect.url.startswith(f"{reverse('sign-in')}?next="):
        return HttpResponseClientRedirect(redirect.url) if request.htmx else redirect
    if request.htmx:
        return errors.signed_out()
    return redirect_to_login(_page_posted_from(request)) if request.method == "POST" else redirect


def _page_posted_from(request: HttpRequest) -> str:
    came_from = request.headers.get("Referer", "")
    is_own = url_has_allowed_host_and_scheme(came_from, {request.get_host()})
    return came_from if is_own and request.method == "POST" else "/"
