"""Which cards the inbox shows, and in what order."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from django.db import models

from approvals import cards, deciders
from approvals.cards import Card
from approvals.models.call import CallQuerySet
from core.models import Person
from core.text import clean_line

MOST_CARDS = 20
# Among the requests, so that they neither drop out of view nor crowd the requests out.
MOST_UNKNOWN_CARDS = 5

_FILTERS = {"agent": "agent", "connection": "connection", "class": "action_class", "action": "action_name"}


class Tray(models.TextChoices):
    MINE = "", "Waiting for you"
    SECOND = "second", "Waiting for a second approver"
    UNKNOWN = "unknown", "Outcome unknown"


@dataclass(frozen=True)
class Sorting:
    reader: Person
    tray: str
    filters: dict[str, str]

    @classmethod
    def from_query(cls, reader: Person, query: Mapping[str, str]) -> "Sorting":
        filters = {field: value for name, field in _FILTERS.items() if (value := clean_line(query.get(name, "")))}
        return cls(reader, query.get("tray", ""), filters)

    def calls_in(self, tray: str) -> CallQuerySet:
        trays = {Tray.SECOND.value: deciders.half_approved_by, Tray.UNKNOWN.value: deciders.unchecked_for}
        return trays.get(tray, deciders.inbox_of)(self.reader).order_by("id")

    def matching(self, tray: str) -> CallQuerySet:
        return self.calls_in(tray).filter(**self.filters)

    def cards(self, *, besides: Collection[Card] = ()) -> list[Card]:
        """As many as fit on a page that already has `besides`, oldest first."""
        shown = [card.call.pk for card in besides]
        found: list[str] = []
        if self.tray != Tray.SECOND:
            room = MOST_CARDS if self.tray == Tray.UNKNOWN else MOST_UNKNOWN_CARDS
            room = max(0, room - sum(card.needs_check for card in besides))
            found += self.matching(Tray.UNKNOWN).exclude(pk__in=shown).values_list("pk", flat=True)[:room]
        taken = sum(card.can_decide and card.has_approved == (self.tray == Tray.SECOND) for card in besides)
        similar = {} if self.tray == Tray.UNKNOWN else self._requests(shown, room=max(0, MOST_CARDS - taken))
        loaded = cards.load([*found, *similar], self.reader)
        for card in loaded:
            card.similar = similar.get(card.call.pk, 0)
        return loaded

    def _requests(self, shown: list[str], *, room: int) -> dict[str, int]:
        """The ids to show, each with its number of near-duplicates: the same agent's requests for the same action.

        Those follow the oldest of them, however much later they came.
        """
        waiting = self.matching(self.tray)
        oldest = waiting.exclude(pk__in=shown).values_list("agent", "connection", "action_name")[:room]
        kinds = dict.fromkeys(oldest)
        agents, _, actions = zip(*kinds, strict=True) if kinds else ((), (), ())
        groups = defaultdict(list)
        alike = waiting.filter(agent__in=set(agents), action_name__in=set(actions))
        for pk, *kind in alike.values_list("pk", "agent", "connection", "action_name"):
            groups[tuple(kind)].append(pk)
        in_order = [(pk, len(groups[kind]) - 1) for kind in kinds for pk in groups[kind] if pk not in shown]
        return dict(in_order[:room])
