from argparse import ArgumentParser
from typing import Any

from core import signin
from core.errors import Refused
from core.models import Person, Role
from doorkeep.accounts import throttle
from doorkeep.management import base
from doorkeep.operations import existing


class Command(base.Command):
    help = "Print a one-time link that sets a locked-out admin's password, and lift every sign-in pause."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")

    def handle(self, *, username: str, **_: Any) -> None:
        existing.open_database()
        admins = Person.objects.filter(role=Role.ADMIN, is_active=True, is_service=False)
        admin = admins.filter(username=Person.normalize_username(username)).first()
        if admin is None:
            known = ", ".join(admins.values_list("username", flat=True)) or "none"
            raise Refused(
                f"“{username}” is not an active admin. The admins are: {known}. "
                "To make one, run `doorkeep api_token USERNAME --role admin`."
            )
        throttle.lift_all()
        self.stdout.write(f"Open this one-time link to set a new password for {admin}:")
        self.stdout.write(signin.issue_link(actor=None, person=admin).url)
