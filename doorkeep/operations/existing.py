"""For commands that work on an install which is already there, and must neither make a new one nor migrate it."""

from django.db import connection

from core.errors import Refused
from core.models import Install
from doorkeep import migrating, secret_check


def is_there() -> bool:
    migrating.connect()
    return Install._meta.db_table in connection.introspection.table_names() and Install.objects.exists()


def open_database() -> None:
    if not is_there():
        raise Refused(
            f"There is no Doorkeep in {connection.settings_dict['NAME']}. "
            "Run this as the user of `doorkeep serve`, with the same DOORKEEP_HOME and DATABASE_URL."
        )
    if migrating.is_behind():
        raise Refused("This database is from an earlier Doorkeep. Use that version, or migrate with `doorkeep serve`.")
    secret_check.require()
