from html import escape
from typing import Any

from django import forms
from django.forms.utils import flatatt
from django.template.loader import render_to_string
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString


class VerbatimInput(forms.TextInput):
    """For addresses, commands and ids, which a phone must not capitalise or correct."""

    def __init__(self, attrs: dict[str, Any] | None = None) -> None:
        super().__init__({"spellcheck": "false", "autocapitalize": "off", **(attrs or {})})


class SecretInput(forms.PasswordInput):
    """Never sent back to the browser. In a form that posts with htmx, what was typed stays in place instead."""

    def __init__(self, attrs: dict[str, Any] | None = None) -> None:
        super().__init__({"autocomplete": "new-password", "hx-preserve": "true", **(attrs or {})})


class SecretTextarea(forms.Textarea):
    def __init__(self, attrs: dict[str, Any] | None = None) -> None:
        super().__init__({"rows": 2, "spellcheck": "false", "hx-preserve": "true", **(attrs or {})})

    def format_value(self, value: Any) -> None:
        return None


class Choices(forms.RadioSelect):
    template_name = "forms/choices.html"


def as_options(choices: Any, chosen: object) -> SafeString:
    """A thousand options take over 100 ms with a template for each, and 40 ms even with `format_html`."""
    options = (
        f'<option value="{escape(str(key))}"{" selected" if key == chosen else ""}>{escape(str(label))}</option>'
        for key, label in choices
    )
    return SafeString("".join(options))


class LongSelect(forms.Select):
    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        listed = as_options(self.choices, value)
        return format_html('<select name="{}"{}>{}</select>', name, flatatt(self.build_attrs(attrs or {})), listed)


class Checkboxes(forms.CheckboxSelectMultiple):
    """Without a template for each, which is slow for a thousand. A long list has a search, and the ticked first."""

    MOST_WITHOUT_SEARCH = 12

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        chosen = set(self.format_value(value) or ())
        boxes = [(name, key, " checked" if str(key) in chosen else "", label) for key, label in self.choices]
        is_many = len(boxes) > self.MOST_WITHOUT_SEARCH
        if is_many:
            boxes.sort(key=lambda box: not box[2])
        listed = format_html_join("", '<label><input type="checkbox" name="{}" value="{}"{}>{}</label>', boxes)
        context = {"name": name, "boxes": listed, "count": len(boxes), "is_many": is_many}
        return render_to_string("forms/checkboxes.html", context)
