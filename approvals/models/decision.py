from django.db import models

from approvals.models.call import Call
from core.fields import EncryptedField
from core.models import Model, Person


class Decision(Model):
    call = models.ForeignKey(Call, models.PROTECT, related_name="decisions")
    person = models.ForeignKey(Person, models.PROTECT, db_index=False, related_name="decisions")
    approved = models.BooleanField()
    # They changed the arguments, then approved their own version.
    edited = models.BooleanField(default=False)
    # An approval that no longer counts: the arguments, or who decides, changed after it.
    is_reset = models.BooleanField(default=False)
    # People quote arguments in their reasons, so a reason is kept as the arguments are.
    reason = EncryptedField(null=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.verb.capitalize()} by {self.person}"

    @property
    def verb(self) -> str:
        return "edited and approved" if self.edited else "approved" if self.approved else "denied"
