from typing import Any

from django.core.management import CommandError
from django.db import Error

from doorkeep.management import base
from doorkeep.operations import presence


class Command(base.Command):
    help = "Succeed if a worker on this host is alive. It is the health check of a worker's container."

    def handle(self, **_: Any) -> None:
        try:
            is_alive = presence.workers_on_this_host().exists()
        except Error as error:
            raise CommandError(f"The database can't be used: {error}") from None
        if not is_alive:
            raise CommandError("No worker on this host is alive.")
