"""Setting permissions, and refreshing and reviewing actions."""

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.urls import path
from django.views.decorators.http import require_POST

from connectors import actions
from connectors.choices import Permission
from connectors.models import Action, Connection
from core.models import Role
from doorkeep.pages.access import Request, page
from doorkeep.pages.action_groups import groups_of, reviews_of, summaries_of


@page(Role.VIEWER)
def find(request: Request, connection_id: str) -> HttpResponse:
    """Answers both the search box and Show more."""
    connection = Connection.objects.live().get(pk=connection_id)
    groups = groups_of(connection, search=request.GET.get("search", ""), after=request.GET.get("after", ""))
    return render(request, "connectors/action_groups.html", {"connection": connection, "groups": groups})


@page(Role.ADMIN)
@require_POST
def set_permission(request: Request, connection_id: str) -> HttpResponse:
    connection = Connection.objects.live().get(pk=connection_id)
    action = connection.actions.get(pk=request.POST.get("action"))
    was_new = action.is_new
    actions.set_permission(actor=request.user, actions=[action], permission=_chosen_permission(request))
    if not request.htmx:
        return _back(request, connection, _reviewed(action))
    context = {
        "connection": connection,
        "action": action,
        "summary": summaries_of(connection)[action.action_class],
        "reviews": reviews_of(connection) if was_new else None,
    }
    return render(request, "connectors/action_saved.html", context)


@page(Role.ADMIN)
@require_POST
def set_all(request: Request, connection_id: str) -> HttpResponse:
    """New actions are left out, and those that the connector keeps Off: each needs a look of its own."""
    connection = Connection.objects.live().get(pk=connection_id)
    listed = connection.actions.filter(is_withdrawn=False).defer("definition", "changed_definition")
    group = [action for action in listed if action.action_class == request.POST.get("class")]
    permission, reviewed = _chosen_permission(request), [action for action in group if not action.is_new]
    risky = connection.connector.starts_off if permission != Permission.OFF else ()
    kept_off = [action for action in reviewed if action.name in risky and action.permission == Permission.OFF]
    chosen = [action for action in reviewed if action not in kept_off]
    actions.set_permission(actor=request.user, actions=chosen, permission=permission)
    news = [f"{_actions(len(chosen))} set to {permission.label}."]
    news += [f"{action} stays Off until you switch it by itself." for action in kept_off]
    if len(reviewed) < len(group):
        news.append("New actions stay Off until you review them.")
    return _back(request, connection, " ".join(news))


@page(Role.ADMIN)
@require_POST
def refresh(request: Request, connection_id: str) -> HttpResponse:
    connection = Connection.objects.live().get(pk=connection_id)
    listed = connection.actions.filter(is_withdrawn=False).values_list("pk", flat=True)
    before = set(listed.all())
    actions.refresh(connection)
    waiting, gone = connection.actions.filter(Action.NEEDS_REVIEW).count(), len(before - set(listed.all()))
    news = [
        f"{_actions(waiting)} need{pluralize(waiting, 's,')} your review." if waiting else "",
        f"The server no longer lists {_actions(gone)}." if gone else "",
    ]
    return _back(request, connection, f"The actions are refreshed. {' '.join(news).strip() or 'Nothing is new.'}")


@page(Role.ADMIN)
@require_POST
def accept(request: Request, connection_id: str) -> HttpResponse:
    """One action, or all that the page showed. If any has changed since, none is accepted."""
    connection = Connection.objects.live().get(pk=connection_id)
    seen = dict(zip(request.POST.getlist("action"), request.POST.getlist("digest"), strict=False))
    if not seen:
        raise BadRequest
    chosen = [connection.actions.get(pk=action_id) for action_id in seen]
    with transaction.atomic():
        for action in chosen:
            actions.accept(actor=request.user, action=action, seen_digest=seen[action.pk])
    if len(chosen) > 1:
        return _back(request, connection, f"{_actions(len(chosen))} are reviewed.")
    return _back(request, connection, _reviewed(action))


def _back(request: Request, connection: Connection, news: str) -> HttpResponse:
    """To the actions, which are at the foot of a long page."""
    messages.success(request, news)
    return redirect(f"{connection.get_absolute_url()}#actions")


def _reviewed(action: Action) -> str:
    return f"{action} is reviewed, and set to {action.get_permission_display()}."


def _actions(count: int) -> str:
    return f"{count:,} action{pluralize(count)}"


def _chosen_permission(request: Request) -> Permission:
    if request.POST.get("permission") not in Permission.values:
        raise BadRequest
    return Permission(request.POST["permission"])


urlpatterns = [
    path("connectors/<connection_id>/actions/", find, name="actions-find"),
    path("connectors/<connection_id>/permission/", set_permission, name="action-permission"),
    path("connectors/<connection_id>/set-all/", set_all, name="actions-set-all"),
    path("connectors/<connection_id>/refresh/", refresh, name="actions-refresh"),
    path("connectors/<connection_id>/accept/", accept, name="action-accept"),
]
