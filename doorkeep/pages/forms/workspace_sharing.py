from django import forms

from memory.sharing import CONFIRMATION


class ConfirmsSharing(forms.Form):
    """Asks about sharing a Honcho workspace only once a service has refused to go on without an answer."""

    confirm_shared_workspace = forms.BooleanField(
        label="Share this workspace", required=False, widget=forms.HiddenInput
    )

    def add_error(self, field: str | None, error: forms.ValidationError | str) -> None:  # type: ignore[override]
        if field == CONFIRMATION or self.data.get(CONFIRMATION):
            self.fields[CONFIRMATION].widget = forms.CheckboxInput()
        super().add_error(field, error)
