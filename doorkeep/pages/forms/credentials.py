"""The forms that take a credential, and say whose it is."""

from typing import Any

from django import forms

from connectors import credentials, granting
from connectors.connector import Connector
from connectors.models import Connection
from core import commands
from core.models import Person
from doorkeep.pages.forms.widgets import Checkboxes, Choices, SecretInput, SecretTextarea


class HoldersForm(forms.Form):
    holders = forms.ChoiceField(
        label="Whose credential agents use",
        choices=[
            ("everyone", "One, shared with everyone"),
            ("chosen", "One, shared with some people"),
            ("personal", "Each person's own"),
        ],
        initial="everyone",
        required=False,
        widget=Choices,
        help_text="An agent can use it only when the person that it works for has a credential.",
    )
    people = forms.ModelMultipleChoiceField(Person.objects.filter(is_active=True), required=False, widget=Checkboxes)

    @classmethod
    def of(cls, connection: Connection) -> "HoldersForm":
        holders = granting.holders_of(connection)
        return cls(
            initial={"holders": holders} if isinstance(holders, str) else {"holders": "chosen", "people": holders}
        )

    def chosen_holders(self) -> granting.Holders | None:
        choice = self.cleaned_data["holders"]
        return list(self.cleaned_data["people"]) if choice == "chosen" else choice or None


class SecretFields(forms.Form):
    api_key = forms.CharField(label="API key", required=False, widget=SecretInput)
    headers = forms.CharField(
        required=False,
        widget=SecretTextarea,
        help_text="One on each line, as Name: value. They are kept secret too. A name with no value removes it.",
    )
    environment = forms.CharField(
        required=False,
        widget=SecretTextarea,
        help_text="One variable on each line, as NAME=value. They are encrypted, and never shown again.",
    )

    def describe_key(self, connector: Connector) -> None:
        self.fields["api_key"].help_text = connector.key_help
        if connector.needs_key:
            self.fields["api_key"].label = f"{connector.name} API key"

    def secrets(self) -> dict[str, Any]:
        """An empty field keeps what is saved."""
        typed = self.cleaned_data
        return {
            "api_key": typed.get("api_key") or None,
            "headers": credentials.parse_header_lines(typed.get("headers", "")) or None,
            "environment": commands.parse_variable_lines(typed.get("environment", ""), field="environment") or None,
        }


class CredentialForm(SecretFields):
    """With OAuth, it asks at most whose account is being connected."""

    owner = forms.ModelChoiceField(Person.objects.none(), label="For", required=False, empty_label="Me")

    field_order = ["owner"]

    def __init__(self, connection: Connection, actor: Person, data: Any = None) -> None:
        super().__init__(data)
        self.connection, self.actor = connection, actor
        self.describe_key(connection.connector)
        if connection.connector.is_custom:
            self.fields["api_key"].help_text = "Sent as a bearer token. An empty field keeps what is saved."
        self.fields["environment"].help_text += " Saved ones stay; NAME= removes one."
        # People who can sign in connect their own, except to a command.
        others = Person.objects.filter(is_active=True).exclude(pk=actor.pk)
        owner = self.fields["owner"]
        assert isinstance(owner, forms.ModelChoiceField)
        owner.queryset = others = others if connection.command else others.filter(is_service=True)
        applies = {
            "owner": connection.is_personal and actor.is_admin and ("owner" in self.data or others.exists()),
            "api_key": connection.takes_key,
            "headers": connection.takes_key and connection.connector.takes_headers,
            "environment": connection.command,
        }
        self.fields = {name: field for name, field in self.fields.items() if applies[name]}

    def chosen_owner(self) -> Person | None:
        return (self.cleaned_data.get("owner") or self.actor) if self.connection.is_personal else None
