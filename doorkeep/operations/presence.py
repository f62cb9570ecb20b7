"""Which of the install's processes are alive."""

import os
import socket
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from core.ids import new_id
from doorkeep.models import Process

ANNOUNCE_EVERY_SECONDS = 5
GONE_AFTER = timedelta(seconds=20)

_OWN_ID = new_id()


@transaction.atomic
def announce(*, is_worker: bool) -> None:
    now, name = timezone.now(), f"process {os.getpid()} on {socket.gethostname()}"
    if not Process.objects.filter(pk=_OWN_ID).update(seen_at=now):
        Process.objects.filter(seen_at__lt=now - GONE_AFTER).delete()
        Process.objects.create(pk=_OWN_ID, name=name, is_worker=is_worker, seen_at=now)


def leave() -> None:
    Process.objects.filter(pk=_OWN_ID).delete()


def alive() -> QuerySet[Process]:
    return Process.objects.filter(seen_at__gte=timezone.now() - GONE_AFTER)


def workers() -> QuerySet[Process]:
    return alive().filter(is_worker=True)


def workers_on_this_host() -> QuerySet[Process]:
    return workers().filter(name__endswith=f" on {socket.gethostname()}")
