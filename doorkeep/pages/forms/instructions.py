from typing import Any

from django import forms

from connectors import instructions
from connectors.models import Connection


class InstructionsForm(forms.Form):
    instructions = forms.CharField(
        label="Instructions",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 9, "data-limit": instructions.MAX_CHARACTERS}),
        help_text="Say when and how to use this connection. Don't put keys or passwords here.",
    )
    revision = forms.IntegerField(widget=forms.HiddenInput)

    def __init__(self, connection: Connection, data: Any = None) -> None:
        saved = {"instructions": connection.instructions_text, "revision": connection.instructions_revision}
        super().__init__(data, initial=saved)
        self.default_text = instructions.default_text(connection)
        self.has_newer_default = instructions.has_newer_default(connection)
        self.provider = connection.connector.name if connection.connector.template else connection.name
