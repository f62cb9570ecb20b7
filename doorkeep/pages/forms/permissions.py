"""What a connection lets agents do: which agents have it, its connector's settings, and its pins."""

from typing import Any

from django import forms

from agents.models import Agent
from agents.sharing import Audience
from connectors import pins
from connectors.choices import StartingPermissions
from connectors.connector import Connector
from connectors.details import Details
from connectors.models import Connection
from doorkeep.pages.forms.widgets import Checkboxes, Choices, VerbatimInput
from doorkeep.pages.forms.workspace_sharing import ConfirmsSharing


class AccessForm(forms.Form):
    audience = forms.ChoiceField(
        label="Which agents can use it",
        choices=[("all", "All agents, including later ones"), ("chosen", "Only the agents I choose")],
        initial="all",
        widget=Choices,
    )
    agents = forms.ModelMultipleChoiceField(Agent.objects.live().only("name"), required=False, widget=Checkboxes)

    def chosen_agents(self) -> Audience:
        return "all" if self.cleaned_data["audience"] == "all" else list(self.cleaned_data["agents"])


class NewAccessForm(AccessForm):
    """For connections that are about to be made."""

    starting_permissions = forms.ChoiceField(
        choices=StartingPermissions.choices, initial=StartingPermissions.RECOMMENDED, widget=Choices
    )


class ConfigForm(ConfirmsSharing):
    def __init__(self, connector: Connector, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.connector = connector
        for field in connector.config_fields:
            kind = forms.BooleanField if field.kind == "switch" else forms.CharField
            self.fields[field.key] = kind(label=field.label, help_text=field.help_text, required=field.is_required)
        self.order_fields([field.key for field in connector.config_fields])

    @property
    def config_fields(self) -> list[forms.BoundField]:
        return [self[field.key] for field in self.connector.config_fields]

    def config_details(self) -> dict[str, Any]:
        typed = self.cleaned_data
        config = {field.key: typed[field.key] for field in self.connector.config_fields}
        return {"config": config, "confirm_shared_workspace": typed["confirm_shared_workspace"]}


class PinForm(forms.Form):
    argument = forms.ChoiceField()
    value = forms.CharField(required=False, widget=VerbatimInput, help_text="Text, or else JSON.")

    def __init__(self, connection: Connection, data: Any = None) -> None:
        super().__init__(data)
        self.arguments = pins.arguments_of(connection)
        taken = connection.connector.pins(connection.config)
        field = self.fields["argument"]
        assert isinstance(field, forms.ChoiceField)
        field.choices = [("", "Choose one"), *((name, name) for name in self.arguments if name not in taken)]

    def details(self) -> Details:
        name, typed = self.cleaned_data["argument"], self.cleaned_data["value"]
        return Details(pinned_arguments={name: pins.parse_value(name, typed, self.arguments)})
