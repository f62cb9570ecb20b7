from django.db import models

from agents.models import Agent
from connectors.stdio import commands
from core import addresses
from core.fields import EncryptedField
from core.models import Model
from runs import adapters
from runs.adapter import Adapter


class Setup(Model):
    """How Doorkeep runs an agent: its adapter, and that adapter's settings."""

    agent = models.OneToOneField(Agent, models.CASCADE, related_name="setup")
    adapter_key = models.CharField(max_length=20)
    # URLs and commands can hold keys too.
    options = EncryptedField(default=dict)
    # `api_key`, `headers` and `environment`, which are never shown again.
    credential = EncryptedField(default=dict)
    timeout_seconds = models.FloatField(default=600)

    MAX_TIMEOUT_SECONDS = 24 * 3600

    def __str__(self) -> str:
        return f"{self.adapter.name} adapter"

    @property
    def adapter(self) -> Adapter:
        return adapters.get(self.adapter_key)

    @property
    def shown_url(self) -> str:
        return addresses.shown_url(self.options.get("url", ""))

    @property
    def shown_command(self) -> list[str]:
        return commands.shown(self.options.get("command", []))
