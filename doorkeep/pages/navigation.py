"""The sidebar and the rows of tabs, gathered from the `LINKS` of each module in `views`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, Literal

from django.conf import settings
from django.urls import reverse

from approvals import deciders
from core.models import Model, Person, Role
from doorkeep.operations import presence
from doorkeep.pages import views

Place = Literal["sidebar", "agent", "connection", "memory", "settings"]


@dataclass(frozen=True)
class Link:
    place: Place
    order: int
    label: str
    url_name: str
    icon: str = ""
    shown_to: Role | Callable[[Person], bool] = Role.VIEWER
    # For a tab that only some agents or connections have.
    applies_to: Callable[[Any], bool] = lambda subject: True
    # The names of pages that belong under this link, though their addresses don't start with its own.
    adopts: tuple[str, ...] = ()

    def is_for(self, person: Person) -> bool:
        return person.has_role(self.shown_to) if isinstance(self.shown_to, Role) else self.shown_to(person)


INBOX = Link("sidebar", 20, "Inbox", "admin:approvals_call_changelist", "inbox", deciders.has_inbox)


def links_at(place: Place, request: Any, subject: Model | None = None) -> list[dict[str, Any]]:
    """The current link is the one whose address is the longest start of this page's."""
    here = [link for link in _all() if link.place == place and link.applies_to(subject)]
    found = [(link, reverse(link.url_name, args=[subject.pk] if subject else [])) for link in here]
    starts = [url for _, url in found if request.path == url or (url != "/" and request.path.startswith(url))]
    adopters = [url for link, url in found if request.resolver_match.url_name in link.adopts]
    current = max(adopters or starts, key=len, default=None)
    return [
        {"label": link.label, "icon": link.icon, "url": url, "is_current": url == current, "is_inbox": link is INBOX}
        for link, url in found
        if link.is_for(request.user)
    ]


def context(request: Any) -> dict[str, Any]:
    return {
        "sidebar": partial(links_at, "sidebar", request),
        "inbox_count": cache(lambda: deciders.inbox_of(request.user).count()),
        "banner": settings.BANNER,
        "has_no_worker": lambda: settings.REDIS_URL and not presence.workers().exists(),
    }


@cache
def _all() -> list[Link]:
    declared = (link for module in views.modules() for link in getattr(module, "LINKS", ()))
    return sorted([INBOX, *declared], key=lambda link: link.order)
