from datetime import datetime
from typing import Any

from ninja import Query, Router, Status

from core import people
from core.errors import Refused
from doorkeep.api.auth import OPERATOR, Request
from doorkeep.api.schema import In, Out, Page, Window, page
from doorkeep.notifications import channels, delivery
from doorkeep.notifications.models import Channel, Kind

router = Router(by_alias=True, auth=OPERATOR)


class ChannelOut(Out):
    id: str
    name: str
    kind: Kind
    service: str
    team: bool
    person: str | None
    hears_requests: bool
    hears_problems: bool
    includes_arguments: bool
    gather_seconds: int
    is_paused: bool
    last_error: str | None
    last_tried_at: datetime | None
    retry_at: datetime | None


class ChannelChanges(In, channels.Changes):
    shown_as = ChannelOut


class NewChannel(ChannelChanges):
    url: str
    kind: Kind = Kind.APPRISE
    team: bool = False
    person: str | None = None


class ChannelTest(Out):
    ok: bool
    detail: str


@router.get("/channels", response=Page[ChannelOut])
def list_channels(request: Request, window: Query[Window]) -> Any:
    return page(channels.visible_to(request.auth), window, _present)


@router.post("/channels", response={201: ChannelOut})
def add_channel(request: Request, body: NewChannel) -> Status[ChannelOut]:
    if body.team and body.person:
        raise Refused("A channel is for the team or for one person. Leave out `team` or `person`.")
    person = people.find(body.person) if body.person else None if body.team else request.auth
    return Status(201, _present(channels.create(actor=request.auth, person=person, kind=body.kind, changes=body)))


@router.get("/channels/{id}", response=ChannelOut)
def get_channel(request: Request, id: str) -> ChannelOut:
    return _present(_find(request, id))


@router.patch("/channels/{id}", response=ChannelOut)
def change_channel(request: Request, id: str, body: ChannelChanges) -> ChannelOut:
    channel = _find(request, id)
    channels.change(actor=request.auth, channel=channel, changes=body)
    return _present(channel)


@router.delete("/channels/{id}", response={204: None})
def remove_channel(request: Request, id: str) -> Status[None]:
    channels.remove(actor=request.auth, channel=_find(request, id))
    return Status(204, None)


@router.post("/channels/{id}/test", response=ChannelTest)
def test_channel(request: Request, id: str) -> ChannelTest:
    error = delivery.send_test(_find(request, id))
    return ChannelTest(ok=not error, detail=error or "The test was sent.")


def _find(request: Request, channel_id: str) -> Channel:
    return channels.visible_to(request.auth).get(pk=channel_id)


def _present(channel: Channel) -> ChannelOut:
    return ChannelOut.of(
        channel,
        team=channel.person is None,
        person=channel.person.username if channel.person else None,
        last_error=channel.last_error or None,
        retry_at=channel.due_at if channel.failures else None,
    )
