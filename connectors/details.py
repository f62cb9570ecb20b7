"""What an admin says about a connection, cleaned and set on it. Nothing here asks a server or saves."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePath

from yarl import URL

from connectors import granting, names
from connectors.choices import StartingPermissions
from connectors.models import Connection
from connectors.oauth import setup
from connectors.stdio import commands
from core.addresses import clean_url, typed_or_saved
from core.errors import Refused
from core.text import clean_name, first_free


@dataclass(frozen=True, kw_only=True)
class Details:
    """What an admin can say about a connection. None leaves a part as it is, or at its default."""

    name: str | None = None
    prefix: str | None = None
    url: str | None = None
    api_key: str | None = None
    headers: Mapping[str, str] | None = None
    # In place of a URL: the program and arguments of a stdio server.
    command: str | Sequence[str] | None = None
    environment: Mapping[str, str] | None = None
    oauth: setup.Choices | None = None
    holders: granting.Holders | None = None
    config: Mapping[str, object] | None = None
    pinned_arguments: Mapping[str, object] | None = None
    timeout_seconds: float | None = None
    starting_permissions: StartingPermissions | None = None
    is_paused: bool | None = None
    confirm_shared_workspace: bool = False

    @property
    def has_credential(self) -> bool:
        return (self.api_key, self.headers, self.environment) != (None, None, None)


def apply_details(connection: Connection, details: Details) -> None:
    connector = connection.connector
    if details.name is not None:
        connection.name = clean_name(details.name)
    if details.prefix is not None:
        connection.prefix = names.clean_prefix(details.prefix)
    if details.timeout_seconds is not None:
        if not 0 < details.timeout_seconds <= Connection.MAX_TIMEOUT_SECONDS:
            limit = f"{Connection.MAX_TIMEOUT_SECONDS:,}"
            raise Refused(f"The time limit is above 0 and at most {limit} seconds.", field="timeout_seconds")
        connection.timeout_seconds = details.timeout_seconds
    if details.is_paused is not None:
        connection.is_paused = details.is_paused
    if details.holders is not None:
        connection.is_personal = details.holders == "personal"
        if connector.is_always_personal and not connection.is_personal:
            raise Refused(f"A {connector.name} account holds one person's memory, so it can't be shared.")
        if connection.is_personal and not connector.has_url:
            raise Refused(f"{connector.name} has no credential that people could bring.")
    connection.starting_permissions = details.starting_permissions or connection.starting_permissions
    _apply_address(connection, details)
    connection.config = connector.clean_config({**connection.config, **(details.config or {})})


def _apply_address(connection: Connection, details: Details) -> None:
    """Whether it has a URL, signs in with OAuth or runs a command is settled when a connection is made."""
    if details.command is not None:
        if not connection.command:
            raise Refused("Only a custom server that was added as a command has one.", field="command")
        connection.command = commands.clean(details.command, saved=connection.command)
    if connection.connector.has_url and not connection.command:
        connection.url = clean_url(typed_or_saved(details.url, connection.url))
    elif details.url:
        raise Refused("This connection has no URL.", field="url")
    if details.oauth:
        if not connection.uses_oauth:
            raise Refused("This connection doesn't sign in with OAuth.", field="client_id")
        connection.oauth = setup.applied(connection.oauth, details.oauth)


def name_by_default(connection: Connection, *, has_prefix: bool) -> None:
    connector, others = connection.connector, Connection.objects.live()
    if not connection.name:
        name = _server_name(connection)[:70] if connector.is_custom else connector.name
        connection.name = first_free(name, set(others.values_list("name", flat=True)), gap=" ")
    if not has_prefix:
        taken = set(others.values_list("prefix", flat=True))
        stem = connection.name if connector.is_custom else connector.default_prefix or connector.key
        connection.prefix = names.suggest_prefix(stem, taken)


def _server_name(connection: Connection) -> str:
    if not connection.command:
        return URL(connection.url).host or ""
    # After a launcher such as npx, the package says more than the program does.
    words = [PurePath(word).name for word in commands.shown(connection.command)]
    return next((word for word in words if "mcp" in word or "server" in word), words[0]).partition("@")[0] or "Server"
