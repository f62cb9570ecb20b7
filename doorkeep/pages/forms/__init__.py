"""How forms look, and how a service's refusal lands beside its field. A small form lives with its one view."""

from collections.abc import Iterator
from contextlib import contextmanager

from django import forms
from django.forms.renderers import TemplatesSetting

from core.errors import Refused


class Renderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


@contextmanager
def refusals_shown_on(form: forms.BaseForm) -> Iterator[None]:
    """Return from inside the block on success. After a refusal, the code below it renders the form again."""
    try:
        yield
    except Refused as refusal:
        form.add_error(refusal.field if refusal.field in form.fields else None, str(refusal))
