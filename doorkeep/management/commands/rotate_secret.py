from typing import Any

from django.conf import settings

from doorkeep.management import base
from doorkeep.operations import existing, rotation


class Command(base.Command):
    help = "Replace the secret and encrypt everything again. Stop Doorkeep first."

    def handle(self, **_: Any) -> str:
        existing.open_database()
        rotation.rotate(self.progress)
        if settings.SECRET_KEY_IS_FROM_ENVIRONMENT:
            return f"\nSet DOORKEEP_SECRET_KEY to the new secret in {settings.NEXT_SECRET_FILE}, then delete that file."
        return f"\nThe new secret is in {settings.SECRET_FILE}. Everyone must sign in again; tokens keep working."
