"""The import's two steps. The config stays in the browser, which sends it with each, so its keys are kept nowhere."""

from typing import Any

from django import forms
from django.conf import settings
from django.template.defaultfilters import filesizeformat

from connectors.importing.preview import Preview
from core import jsontext
from core.crypto import keys
from core.errors import Refused
from doorkeep.pages.forms.permissions import NewAccessForm
from doorkeep.pages.forms.widgets import SecretInput, SecretTextarea


class SourceForm(forms.Form):
    text = forms.CharField(
        label="Paste a config",
        required=False,
        strip=False,
        widget=SecretTextarea({"rows": 9, "class": "name", "autocomplete": "off"}),
        help_text="Such as claude_desktop_config.json, .mcp.json or .claude.json, or Cursor's or VS Code's mcp.json.",
    )
    file = forms.FileField(label="Or choose its file", required=False, widget=forms.FileInput({"hx-preserve": "true"}))

    def source(self) -> str | bytes:
        text, file = self.cleaned_data["text"], self.cleaned_data["file"]
        if file is None:
            return text
        if text.strip():
            raise Refused("There is both text and a file. Clear the text to import the file.", field="text")
        if file.size > settings.MAX_BODY_BYTES:
            raise Refused(f"A config can be up to {filesizeformat(settings.MAX_BODY_BYTES)}.", field="file")
        return file.read()


class ChoiceForm(NewAccessForm):
    def __init__(self, preview: Preview, data: Any = None) -> None:
        super().__init__(data)
        self.preview = preview
        for place, candidate in enumerate(preview.candidates):
            if not candidate.problem:
                self.fields[f"server-{place}"] = forms.BooleanField(required=False, initial=not candidate.doubt)
        for placeholder in preview.placeholders:
            advice = "" if placeholder.is_required else "Leave it empty for the config's default."
            self.fields[_field_for(placeholder.name)] = forms.CharField(
                label=placeholder.prompt or placeholder.name,
                required=False,
                widget=SecretInput,
                help_text=advice or (placeholder.name if placeholder.prompt else ""),
            )

    @property
    def value_fields(self) -> list[forms.BoundField]:
        return [self[_field_for(placeholder.name)] for placeholder in self.preview.placeholders]

    def checkbox(self, place: int) -> forms.BoundField | None:
        return self[f"server-{place}"] if f"server-{place}" in self.fields else None

    def chosen_places(self) -> list[int]:
        return [place for place in range(len(self.preview.candidates)) if self.cleaned_data.get(f"server-{place}")]

    def values(self) -> dict[str, str]:
        return {each.name: self.cleaned_data[_field_for(each.name)] for each in self.preview.placeholders}


def fingerprint(source: str | bytes) -> str:
    """Tells whether the config that arrives with Import is still the one that was previewed."""
    return keys().fingerprint(jsontext.encode(source))


def _field_for(placeholder_name: str) -> str:
    """Named after its placeholder, so that a value typed for one never stays behind in another's field."""
    return f"value-{placeholder_name.encode().hex()}"
