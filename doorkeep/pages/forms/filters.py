"""Parts of the forms that narrow a long list."""

from typing import Any

from django import forms
from django.db.models import QuerySet

from doorkeep.pages.forms.widgets import LongSelect


def one_of(rows: QuerySet[Any], shown: str, *, label: str) -> forms.ChoiceField:
    """Chooses a row's id, or none."""
    return forms.ChoiceField(
        label=label,
        choices=[("", f"Any {label.lower()}"), *rows.order_by(shown).values_list("pk", shown)],
        required=False,
        widget=LongSelect,
    )
