from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from core import install
from core.models import Role
from doorkeep.pages.access import Request, page
from doorkeep.pages.navigation import Link


@page(Role.VIEWER)
def first_tab(request: Request) -> HttpResponse:
    return redirect("account")


@page(Role.ADMIN)
def experimental(request: Request) -> HttpResponse:
    if request.method == "POST":
        enabled = "memory_connectors" in request.POST
        install.set_memory_connectors(actor=request.user, enabled=enabled)
        messages.success(request, f"Memory connectors are {'on' if enabled else 'off'}.")
        return redirect("settings-experimental")
    return render(request, "settings/experimental.html", {"install": install.current()})


urlpatterns = [
    path("settings/", first_tab, name="settings"),
    path("settings/experimental/", experimental, name="settings-experimental"),
]
LINKS = [
    Link("sidebar", 90, "Settings", "settings", "settings"),
    Link("settings", 90, "Experimental", "settings-experimental", shown_to=Role.ADMIN),
]
