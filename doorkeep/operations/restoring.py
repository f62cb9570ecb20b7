"""Restoring a backup into an empty database."""

from django.conf import settings
from django.db import transaction

from approvals import cancelling
from approvals.models import Call
from core import audit, crypto, policy_cache
from core.errors import Refused
from core.ids import new_id
from doorkeep import migrating, secret, secret_check
from doorkeep.operations import existing
from doorkeep.operations.archive import Backup, Progress
from memory.models import Recording
from runs import ending
from runs.models import Run
from runs.models import Status as RunStatus


def restore(backup: Backup, *, is_a_move: bool, progress: Progress) -> None:
    if existing.is_there():
        raise Refused("This database is in use. Restore into an empty DOORKEEP_HOME, or an empty DATABASE_URL.")
    _adopt_secret(backup)
    backup.load(progress)
    migrating.bring_up_to_date()
    with transaction.atomic():
        if not is_a_move:
            _do_nothing_twice()
        policy_cache.changed()
        audit.record(None, "settings.restored", "was restored from a backup")


def _adopt_secret(backup: Backup) -> None:
    if backup.manifest.key_check == secret_check.proof_of(crypto.keys()):
        return
    if backup.secret is None or settings.SECRET_KEY_IS_FROM_ENVIRONMENT:
        where = "The backup holds it, as secret.key." if backup.secret else "The backup doesn't hold it."
        raise Refused(f"This backup needs another secret. {where} {secret_check.how_to_fix()}")
    if settings.SECRET_FILE in secret.created_just_now:
        settings.SECRET_FILE.unlink()
    else:
        # It may be the only key to some other database.
        settings.SECRET_FILE.rename(settings.SECRET_FILE.with_suffix(f".replaced-{new_id()}"))
    secret.create(settings.SECRET_FILE, backup.secret)
    crypto.use_secret(backup.secret)


def _do_nothing_twice() -> None:
    """Whatever was open in the backup may have gone ahead since it was made."""
    reason = "It was open in a backup that was restored, and may have run since."
    cancelling.cancel(Call.objects.all(), reason=reason)
    for run in Run.objects.open():
        ending.end(run, RunStatus.CANCELLED, reason)
    Recording.objects.update(may_be_stored=True)
