"""The forms that set up a connection. Their fields follow what its connector declares."""

import shlex
from typing import Any

from django import forms

from connectors.choices import StartingPermissions
from connectors.connector import Connector
from connectors.details import Details
from connectors.instructions import MAX_CHARACTERS, Change
from connectors.models import Connection
from connectors.oauth import setup
from connectors.stdio import commands
from doorkeep.pages.forms.credentials import HoldersForm, SecretFields
from doorkeep.pages.forms.permissions import ConfigForm, NewAccessForm
from doorkeep.pages.forms.widgets import Choices, SecretInput, VerbatimInput
from doorkeep.pages.forms.workspace_sharing import ConfirmsSharing

_OAUTH_FIELDS = ("client_id", "client_secret", "scope")
_FIELDS_BY_KIND = {
    "key": {"url", "api_key", "headers"},
    "oauth": {"url", *_OAUTH_FIELDS},
    "command": {"command", "environment"},
}
_KIND_FIELDS = set().union(*_FIELDS_BY_KIND.values())


class ServerFields(SecretFields):
    name = forms.CharField(required=False)
    url = forms.CharField(label="URL", required=False, widget=VerbatimInput({"inputmode": "url"}))
    command = forms.CharField(
        required=False,
        widget=VerbatimInput,
        help_text="It runs on Doorkeep's machine, without a shell. Write paths in full.",
    )
    client_id = forms.CharField(
        required=False,
        widget=VerbatimInput,
        help_text="Leave it empty, and Doorkeep registers itself with the server.",
    )
    client_secret = forms.CharField(required=False, widget=SecretInput)
    scope = forms.CharField(
        label="Scopes",
        required=False,
        widget=VerbatimInput,
        help_text="With spaces between them. Leave it empty for those that the server asks for.",
    )
    tool_prefix = forms.CharField(label="Tool prefix", required=False, help_text="Agents see each tool as prefix_name.")

    def keep_what_applies(self, connector: Connector, *kinds: str) -> None:
        self.fields["url"].label, self.fields["url"].help_text = connector.url_label, connector.url_help
        kept = set().union(*(_FIELDS_BY_KIND[kind] for kind in kinds)) if connector.has_url else set()
        for name in _KIND_FIELDS - (kept if connector.takes_headers else kept - {"headers"}):
            del self.fields[name]

    def server_details(self, kind: str) -> dict[str, Any]:
        """What was typed into the fields of another kind is hidden, and so doesn't count."""
        typed = self.cleaned_data
        for name in _KIND_FIELDS - _FIELDS_BY_KIND[kind]:
            typed.pop(name, None)
        oauth = (
            setup.Choices(typed["client_id"], typed["client_secret"] or None, typed["scope"])
            if "scope" in typed
            else None
        )
        address = {"url": typed.get("url"), "command": typed.get("command"), "oauth": oauth}
        return {"name": typed["name"] or None, **address, **self.secrets()}


class ConnectForm(ConfigForm, ServerFields, NewAccessForm, HoldersForm):
    kind = forms.ChoiceField(
        label="Kind of server",
        choices=[
            ("key", "Remote, with a key or none"),
            ("oauth", "Remote, with OAuth"),
            ("command", "Local, over stdio"),
        ],
        initial="key",
        required=False,
        widget=Choices,
    )
    instructions_enabled = forms.BooleanField(required=False, initial=True)
    instructions = forms.CharField(
        label="Agent instructions",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 7, "data-limit": MAX_CHARACTERS}),
        help_text="Added to the prompt of each agent that can use this connection. It grants no access.",
    )

    def __init__(self, connector: Connector, *args: Any, **kwargs: Any) -> None:
        super().__init__(connector, *args, **kwargs)
        fields = self.fields
        self.describe_key(connector)
        fields["api_key"].required = connector.needs_key
        fields["url"].initial, fields["url"].required = connector.default_url, not connector.is_custom
        self.own_kind = "oauth" if connector.scopes else "key"
        self.keep_what_applies(connector, *(_FIELDS_BY_KIND if connector.is_custom else [self.own_kind]))
        if not connector.is_custom:
            del fields["kind"]
        self.asks_for_holders = connector.has_url and not connector.is_always_personal
        self.why_no_commands = commands.why_unavailable()
        fields["instructions_enabled"].label = f"Tell agents to use {connector.name if connector.template else 'it'}"
        fields["instructions"].initial = connector.template.text if connector.template else ""
        writes = "reads and writes run" if connector.recommended_for_writes == "allowed" else "reads run"
        fields["starting_permissions"].help_text = f"As recommended, {writes} at once, and the rest ask a person first."

    @property
    def has_more(self) -> bool:
        """Whether a field that is folded away has something to show."""
        folded = ["headers", "tool_prefix", *(() if self.connector.is_custom else ("name", *_OAUTH_FIELDS))]
        return any(self[name].data or self[name].errors for name in folded if name in self.fields)

    def details(self) -> Details:
        typed = self.cleaned_data
        return Details(
            **self.server_details(typed.get("kind") or self.own_kind),
            **self.config_details(),
            prefix=typed["tool_prefix"] or None,
            holders=self.chosen_holders() if self.asks_for_holders else None,
            starting_permissions=StartingPermissions(typed["starting_permissions"]),
        )

    def guidance(self) -> Change:
        text = self.cleaned_data["instructions"]
        return Change(self.cleaned_data["instructions_enabled"] and bool(text.strip()), text)


class ConnectionSettingsForm(ConfirmsSharing, ServerFields):
    timeout_seconds = forms.FloatField(label="Time limit for a call, in seconds")

    field_order = ["name", "url", "command"]

    def __init__(self, connection: Connection, data: Any = None) -> None:
        initial = {
            "name": connection.name,
            "url": connection.shown_url,
            "command": shlex.join(commands.shown(connection.command)),
            "client_id": connection.oauth.get("client_id"),
            "scope": connection.oauth.get("scope"),
            "tool_prefix": connection.prefix,
            "timeout_seconds": f"{connection.timeout_seconds:g}",
        }
        super().__init__(data, initial=initial)
        fields = self.fields
        fields["client_secret"].label = "New client secret"
        self.kind = "command" if connection.command else "oauth" if connection.uses_oauth else "key"
        self.keep_what_applies(connection.connector, self.kind)
        fields.pop("environment", None)
        if connection.uses_oauth:
            fields["url"].help_text = "After a change, everyone must sign in again."
        elif connection.takes_key:
            self._ask_for_key_only_on_a_move()

    def _ask_for_key_only_on_a_move(self) -> None:
        """A key is replaced on the Credentials tab. But none follows a new host, so a move must bring its own."""
        self.fields["api_key"].help_text = "For the new URL. On the same host, leave it empty to keep the saved one."
        is_moving = self.is_bound and self["url"].data != self.initial["url"]
        if not (is_moving or self.data.get("api_key") or self.data.get("headers")):
            del self.fields["api_key"]
            self.fields.pop("headers", None)

    def details(self) -> Details:
        typed = self.cleaned_data
        return Details(
            **self.server_details(self.kind),
            prefix=typed["tool_prefix"],
            timeout_seconds=typed["timeout_seconds"],
            confirm_shared_workspace=typed["confirm_shared_workspace"],
        )
