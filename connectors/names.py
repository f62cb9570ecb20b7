"""The names under which agents see actions."""

import hashlib
import re
from collections.abc import Container, Iterable
from itertools import count

from django.utils.text import slugify

from core.errors import Refused
from core.text import clean_line, first_free

# Clients add a prefix of their own, and some model providers stop at 64 characters.
MAX_LENGTH = 46
MAX_PREFIX_LENGTH = 20
RESERVED_PREFIX = "doorkeep"

_UNSAFE = re.compile(r"[^A-Za-z0-9_-]")


def exposed_name(prefix: str, name: str, taken: Container[str]) -> str:
    """`<prefix>_<name>`. One that is too long or taken is cut, and ends in a hash of the whole."""
    wanted = _UNSAFE.sub("_", f"{prefix}_{name}" if prefix else name)
    if wanted.startswith(f"{RESERVED_PREFIX}_"):
        wanted = f"x_{wanted}"
    candidate = wanted
    for attempt in count():
        if len(candidate) <= MAX_LENGTH and candidate not in taken:
            break
        suffix = hashlib.sha256(f"{attempt} {prefix} {name}".encode()).hexdigest()[:6]
        candidate = f"{wanted[: MAX_LENGTH - 7]}_{suffix}"
    return candidate


def clean_prefix(typed: str) -> str:
    prefix = clean_line(typed)
    if _UNSAFE.search(prefix) or len(prefix) > MAX_PREFIX_LENGTH:
        raise Refused(
            f"A prefix has up to {MAX_PREFIX_LENGTH} letters, digits, hyphens and underscores.", field="tool_prefix"
        )
    if prefix.lower() == RESERVED_PREFIX:
        raise Refused(f"The prefix “{RESERVED_PREFIX}” is kept for Doorkeep's own tools.", field="tool_prefix")
    return prefix


def suggest_prefix(name: str, taken: Iterable[str]) -> str:
    stem = slugify(name).replace("-", "_")[:16].strip("_") or "server"
    return first_free(stem, {*taken, RESERVED_PREFIX}, gap="")
