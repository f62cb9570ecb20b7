"""The form that tests an action, built from the schema that agents see."""

from typing import Any

from django import forms

from agents.models import Agent
from connectors.models import Connection
from core import jsontext
from core.jsontext import JsonObject
from doorkeep.pages.forms.widgets import LongSelect

MOST_FIELDS = 100
LEFT_OUT = object()


class Argument(forms.Field):
    """An empty field is left out of the call. Whether the rest fits the schema is for the real checks to say."""

    def clean(self, value: Any) -> Any:
        if value and (value.strip() or isinstance(self, Text)):
            return self.parse(value)
        if self.required:
            raise forms.ValidationError(self.error_messages["required"])
        return LEFT_OUT

    def parse(self, typed: str) -> Any:
        try:
            return jsontext.parse(typed.strip())
        except jsontext.BadJson as error:
            raise forms.ValidationError(str(error)) from None


class Text(Argument):
    def parse(self, typed: str) -> str:
        return typed.replace("\r\n", "\n")


class Number(Argument):
    def parse(self, typed: str) -> Any:
        try:
            return super().parse(typed)
        except forms.ValidationError:
            raise forms.ValidationError("Enter a number, such as 12 or 0.5.") from None


class TrialForm(forms.Form):
    agent = forms.ModelChoiceField(Agent.objects.live(), label="Call it as", empty_label=None, widget=LongSelect)
    others = Argument(
        label="Other arguments",
        required=False,
        widget=forms.Textarea({"rows": 3, "class": "name", "spellcheck": "false", "placeholder": "{}"}),
        help_text="A JSON object, for whatever the fields above can't say, such as null or an empty text.",
    )

    def __init__(self, connection: Connection, schema: JsonObject, data: Any = None) -> None:
        # The browser can't know that a required argument is given under "Other arguments".
        super().__init__(data, use_required_attribute=False)
        self.fields["agent"].widget.choices = self.agents = _agent_choices(connection)
        self.takes_others = schema.get("additionalProperties") is not False or bool(schema.get("properties"))
        required = schema["required"] if isinstance(schema.get("required"), list) else []
        # An argument can have any name, even that of another field, so the field has the name in hex.
        self._names = {f"argument-{name.encode().hex()}": name for name in schema.get("properties", {})}
        self._names = dict(sorted(self._names.items(), key=lambda pair: pair[1] not in required)[:MOST_FIELDS])
        has_others = bool(self.data.get("others", "").strip())
        for key, name in self._names.items():
            field = self.fields[key] = _field_for(_plain(schema["properties"][name], schema))
            field.label = name if name in required else f"{name} (optional)"
            field.required = name in required and not has_others

    @property
    def argument_fields(self) -> list[forms.BoundField]:
        return [self[key] for key in self._names]

    def clean_others(self) -> JsonObject:
        others = self.cleaned_data["others"]
        if others is LEFT_OUT:
            return {}
        if not isinstance(others, dict):
            raise forms.ValidationError('Write a JSON object, such as {"name": null}.')
        return others

    def arguments(self) -> JsonObject:
        typed = {name: self.cleaned_data[key] for key, name in self._names.items()}
        return self.cleaned_data["others"] | {name: value for name, value in typed.items() if value is not LEFT_OUT}


def _agent_choices(connection: Connection) -> list[tuple[str, str]]:
    """Those that have the connection come first."""
    chosen = set(connection.chosen_agents.values_list("pk", flat=True))
    agents = Agent.objects.live().values_list("pk", "name")
    having = [(pk, name) for pk, name in agents if connection.for_all_agents or pk in chosen]
    lacking = [(pk, f"{name} (no access)") for pk, name in agents if not (connection.for_all_agents or pk in chosen)]
    return having + lacking


def _plain(schema: object, root: JsonObject) -> JsonObject:
    """Without the wrappers that generators put around a type: "or null", and a reference to a definition."""
    if not isinstance(schema, dict):
        return {}
    options = schema.get("anyOf") or schema.get("oneOf") or schema.get("allOf")
    others = [option for option in options if option != {"type": "null"}] if isinstance(options, list) else []
    if len(others) == 1 and isinstance(others[0], dict):
        schema = others[0] | schema
    match str(schema.get("$ref")).split("/"):
        case ["#", holder, name] if isinstance(root.get(holder), dict) and isinstance(root[holder].get(name), dict):
            schema = root[holder][name] | schema
    kinds = [kind for kind in schema["type"] if kind != "null"] if isinstance(schema.get("type"), list) else []
    return schema | {"type": kinds[0]} if len(kinds) == 1 else schema


def _field_for(schema: JsonObject) -> Argument:
    help_text = str(schema.get("description") or "")[:1000]
    default = "" if schema.get("default") is None else f"By default, {_shown(schema['default'])[:80]}"
    kind, choices = schema.get("type"), [True, False] if schema.get("type") == "boolean" else schema.get("enum")
    if isinstance(choices, list):
        options = [("", default), *((jsontext.encode(choice).decode(), _shown(choice)) for choice in choices)]
        return Argument(widget=forms.Select(choices=options), help_text=help_text)
    if kind == "string":
        return Text(widget=forms.Textarea({"rows": 1, "dir": "auto", "placeholder": default}), help_text=help_text)
    if kind in ("integer", "number"):
        return Number(widget=forms.TextInput({"placeholder": default, "autocomplete": "off"}), help_text=help_text)
    example = 'A JSON list, such as ["a", "b"]' if kind == "array" else 'JSON, such as {"name": "text"} or "text"'
    widget = forms.Textarea({"rows": 3, "class": "name", "spellcheck": "false", "placeholder": default or example})
    return Argument(widget=widget, help_text=help_text)


def _shown(value: object) -> str:
    return value if isinstance(value, str) and value else jsontext.encode(value).decode()
