from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    text = "Doorkeep could not read this request."
    if isinstance(exception, DisallowedHost):
        text = "Doorkeep doesn't know this host name. Set DOORKEEP_URL to the address that people use, and restart it."
    return HttpResponse(text, status=400, content_type="text/plain")


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _explain(request, 403, "That isn't yours to do", str(exception) or "Your role doesn't allow this.")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _explain(request, 404, "Not found", "There is nothing at this address. It may have been removed.")


def form_expired(request: HttpRequest, reason: str = "") -> HttpResponse:
    # A page that posts with htmx is still open, and fetches a new token by itself.
    advice = "Send it again." if request.headers.get("HX-Request") else "Go back, reload the page and send it again."
    return _explain(request, 403, "This form has expired", f"The form was out of date. {advice}")


def signed_out() -> HttpResponse:
    return JsonResponse({"detail": "You are signed out."}, status=401)


def _explain(request: HttpRequest, status: int, title: str, text: str) -> HttpResponse:
    if request.path.startswith("/api/") or request.headers.get("HX-Request"):
        return JsonResponse({"detail": text}, status=status)
    return render(request, "error.html", {"title": title, "text": text}, status=status)
