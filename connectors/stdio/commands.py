"""Where a stdio server may run, and which parts of any command and of its environment are secret."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from urllib.parse import urlsplit

from django.conf import settings

from connectors import credentials
from core import commands
from core.addresses import HIDDEN
from core.errors import Refused

_PATH_OR_URL = re.compile(r"[/~.]|\w+://")
_LOOKS_RANDOM = re.compile(r"(?=.*\d)(?=.*[A-Za-z])\S{16,}")


def why_unavailable() -> str:
    if settings.REDIS_URL:
        return (
            "A stdio server needs the embedded mode, where one process serves its reads and its writes. "
            "Put it behind HTTP, as docs/connections.md shows, and add it as a remote server."
        )
    return "" if settings.ALLOW_COMMANDS else commands.NOT_ALLOWED


def clean(typed: str | Sequence[str], saved: Sequence[str]) -> list[str]:
    if reason := why_unavailable():
        raise Refused(reason, field="command")
    return restored(commands.clean_command(typed), saved)


def restored(typed: Sequence[str], saved: Sequence[str]) -> list[str]:
    """A word that `shown` had shortened, and that is still there, keeps its saved secret."""
    hidden = [(word, real) for word, real in zip(shown(saved), saved, strict=True) if word != real]
    words = list(typed)
    for word, real in hidden:
        if word in words:
            words[words.index(word)] = real
    if any(HIDDEN in word for word in words):
        raise Refused(f"Type the secret again where the command has {HIDDEN}.", field="command")
    return words


def shown(command: Sequence[str]) -> list[str]:
    words = []
    for before, word in pairwise(["", *command]):
        for secret in _in_word(before, word):
            word = word.replace(secret, HIDDEN)
        words.append(word)
    return words


def secrets(command: Sequence[str], environment: Mapping[str, str]) -> list[str]:
    """Values to strike from what the server sends back. A path, a region or a mode must come through as it is."""
    found = [secret for before, word in pairwise(command) for secret in _in_word(before, word)]
    for name, value in environment.items():
        is_random = _LOOKS_RANDOM.fullmatch(value) and not _PATH_OR_URL.match(value)
        found += [value] if is_random else _in_value(name, value)
    return list(filter(credentials.is_worth_striking, found))


def _in_word(before: str, word: str) -> list[str]:
    """As in `--token=x`, `--token x`, `Authorization: x` or a URL."""
    named = re.fullmatch(r"([\w-]+)(?:=|:(?!//) *)(.+)", word)
    option = before if before.startswith("-") and not ("=" in before or word.startswith("-")) else ""
    return _in_value(option, word) or (_in_value(*named.groups()) if named else [])


def _in_value(name: str, value: str) -> list[str]:
    if value and credentials.names_a_secret(name):
        return [value.removeprefix("Bearer ")]
    with suppress(ValueError):
        url = urlsplit(value)
        return [part for part in (url.password, url.query) if part and url.netloc]
    return []
