"""A grant's credential: `{"api_key": ..., "headers": {...}, "environment": {...}}`, each part optional."""

import re
from collections.abc import Mapping
from urllib.parse import parse_qsl, urlsplit

from core import commands
from core.errors import Refused
from core.jsontext import JsonObject
from core.text import clean_key, clean_text

_HEADER_NAME = re.compile(r"[!#$%&'*+.^_`|~0-9A-Za-z-]+")
_RESERVED_HEADER = re.compile(r"host|accept|connection|transfer-encoding|content-.*|mcp-.*", re.IGNORECASE)
_SECRET_NAME = re.compile(
    r"auth(?!or(?!i))|cookie|credential|key|pass|secret|token|(^|[_-])(dsn|pat|pwd)$", re.IGNORECASE
)


def merged(
    credential: JsonObject,
    *,
    api_key: str | None = None,
    headers: Mapping[str, str | None] | None = None,
    environment: Mapping[str, str | None] | None = None,
) -> JsonObject:
    """None keeps a part. Headers and variables merge by name, and an empty value removes one, or the key."""
    parts = dict(credential)
    if api_key is not None:
        parts["api_key"] = clean_key(api_key)
    if headers:
        typed = clean_headers({name: value or "" for name, value in headers.items()})
        replaced = {name.lower() for name in typed}
        kept = {name: value for name, value in parts.get("headers", {}).items() if name.lower() not in replaced}
        parts["headers"] = _filled(kept | typed)
    if environment:
        variables = {name: value or "" for name, value in environment.items()}
        typed = commands.clean_variables(variables, field="environment")
        parts["environment"] = _filled(parts.get("environment", {}) | typed)
    return _filled(parts)


def clean_headers(typed: Mapping[str, str]) -> dict[str, str]:
    cleaned = {clean_text(name): clean_text(value) for name, value in typed.items()}
    for position, (name, value) in enumerate(cleaned.items(), start=1):
        # A malformed name is not repeated, since it is often a pasted key.
        if not _HEADER_NAME.fullmatch(name):
            raise Refused(f"Header {position} has a name that HTTP doesn't allow.", field="headers")
        if _RESERVED_HEADER.fullmatch(name):
            raise Refused(f"Doorkeep sets the {name} header itself.", field="headers")
        if not (value.isascii() and value.isprintable()):
            raise Refused(f"The value of header {position} must be one line of plain ASCII.", field="headers")
    return cleaned


def parse_header_lines(text: str) -> dict[str, str]:
    lines = [line for line in clean_text(text).split("\n") if line.strip()]
    if not all(":" in line for line in lines):
        raise Refused("Write one header on each line, as Name: value.", field="headers")
    return clean_headers(dict(line.split(":", 1) for line in lines))


def headers(credential: JsonObject) -> dict[str, str]:
    own: dict[str, str] = credential.get("headers", {})
    if "api_key" not in credential:
        return own
    others = {name: value for name, value in own.items() if name.lower() != "authorization"}
    return others | {"Authorization": f"Bearer {credential['api_key']}"}


def secrets(credential: JsonObject) -> list[str]:
    """Values to strike from whatever the upstream sends back. One header can hold several, as Cookie does."""
    values = (value for name, value in headers(credential).items() if names_a_secret(name))
    parts = (part for value in values for part in {value.split()[-1], *re.split(r"[\s;]+", value)})
    return list(filter(is_worth_striking, parts))


def secrets_in_url(url: str) -> list[str]:
    """Some servers take their key in the query, and an error often repeats the URL."""
    values = (value for name, value in parse_qsl(urlsplit(url).query) if names_a_secret(name))
    return list(filter(is_worth_striking, values))


def names_a_secret(name: str) -> bool:
    return _SECRET_NAME.search(name) is not None


def is_worth_striking(value: str) -> bool:
    """A placeholder such as "none" is also an ordinary word."""
    return len(value) >= (20 if value.isalpha() else 8)


def _filled(parts: JsonObject) -> JsonObject:
    return {name: part for name, part in parts.items() if part}
