"""What this app tells the apps above it, inside the transaction that makes the change."""

from django.dispatch import Signal

# connection, reason: what its open requests would do is no longer what was asked for.
target_changed = Signal()

# connection, is_confirmed: it is about to be saved with a new target. A receiver may raise `Refused`.
target_proposed = Signal()
# owner_id, text: one of a person's own notes was deleted, or, without a text, all of them.
notes_deleted = Signal()
