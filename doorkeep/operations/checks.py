"""What `doctor` looks at. Each check returns what it found, or raises `Problem` with the way to fix it."""

import shutil
import stat
from collections.abc import Callable, Iterator
from datetime import timedelta
from functools import partial
from urllib.parse import urlsplit

from django.conf import settings
from django.db import Error, connection
from django.template.defaultfilters import pluralize
from django.utils import timezone

from approvals.models import Call, Status
from connectors import discovery, grants
from connectors.models import Connection
from core.errors import Refused
from doorkeep import migrating, secret_check
from doorkeep.operations import presence

LEAST_FREE_BYTES = 200 * 1024 * 1024
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


class Problem(Exception):
    def __init__(self, what: str, *, fix: str) -> None:
        super().__init__(what)
        self.fix = fix


def passes(check: Callable[[], str]) -> bool:
    try:
        check()
    except Problem:
        return False
    return True


def configuration() -> str:
    public = urlsplit(settings.PUBLIC_URL)
    if public.scheme == "http" and public.hostname not in _LOOPBACK:
        raise Problem(
            "DOORKEEP_URL is plain HTTP, so passwords and tokens cross the network unencrypted.",
            fix="Put a TLS proxy in front of Doorkeep, and use its https:// address.",
        )
    if settings.SECRET_FILE.exists() and settings.SECRET_FILE.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO):
        raise Problem("Other accounts can read the secret.", fix=f"Run: chmod 600 {settings.SECRET_FILE}")
    if shutil.disk_usage(settings.HOME).free < LEAST_FREE_BYTES:
        raise Problem("The data folder's disk is nearly full.", fix=f"Free some space for {settings.HOME}.")
    return f"The data folder is {settings.HOME}."


def database_answers() -> str:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except Error as error:
        raise Problem(f"It can't be used: {error}", fix="Start it, or correct DATABASE_URL.") from None
    return "It answers."


def database() -> str:
    database_answers()
    if migrating.is_behind():
        raise Problem("Its tables are missing or out of date.", fix="Run `doorkeep serve`, which migrates.")
    if not secret_check.fits():
        raise Problem("It was encrypted with another secret.", fix=secret_check.how_to_fix())
    return f"{connection.display_name} is up to date, and the secret fits it."


def broker() -> str:
    if not settings.REDIS_URL:
        return "It is in memory, inside `doorkeep serve`."
    from redis import Redis, RedisError

    try:
        with Redis.from_url(settings.REDIS_URL, socket_connect_timeout=2, socket_timeout=2) as redis:
            redis.ping()
    except (RedisError, ValueError) as error:
        raise Problem(f"Redis can't be used: {error}", fix="Start it, or correct REDIS_URL.") from None
    return "Redis answers."


def workers() -> str:
    command = "doorkeep worker" if settings.REDIS_URL else "doorkeep serve"
    if not (count := presence.workers().count()):
        raise Problem("None is alive, so writes, approved calls and runs wait.", fix=f"Run `{command}`.")
    nearly_expired = timezone.now() + timedelta(seconds=settings.START_WITHIN_SECONDS / 2)
    if Call.objects.filter(status=Status.QUEUED, expires_at__lt=nearly_expired).exists():
        raise Problem(
            "Calls are waiting too long to start.",
            fix="Give every process the same REDIS_URL, and add a worker if they are all busy.",
        )
    return f"{count} alive."


def connections() -> Iterator[tuple[str, Callable[[], str]]]:
    for each in Connection.objects.live().filter(is_paused=False):
        yield f"Connection {each}", partial(_connection, each)


def _connection(checked: Connection) -> str:
    try:
        tools = discovery.prove(checked, grants.for_checking(checked))
    except Refused as refusal:
        raise Problem(str(refusal), fix=f"Open {checked} under Connectors.") from None
    return f"It answers, with {len(tools)} tool{pluralize(tools)}."
