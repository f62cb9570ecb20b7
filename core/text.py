"""Text as people really paste it, made the same as text typed cleanly."""

import re
import unicodedata
from collections.abc import Container
from itertools import chain, count

from core.errors import Refused

_PADDING = " \t\n\r\v\f\xa0\u200b\u2060\u3000\ufeff"
_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff]")
_BEARER = re.compile(r"^(authorization\s*:\s*)?bearer(\s+|$)", re.IGNORECASE)


def clean_text(text: str) -> str:
    """One kind of line break, no control characters, and nothing invisible at the ends."""
    return _CONTROLS.sub("", text.replace("\r\n", "\n").replace("\r", "\n")).strip(_PADDING)


def clean_line(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", clean_text(text)).split())


def clean_name(text: str, *, limit: int = 80, field: str = "name") -> str:
    name = clean_line(text)
    if not name:
        raise Refused(f"Enter a {field}.", field=field)
    return within(name, limit, what=f"A {field}", field=field)


def clean_key(text: str, *, field: str = "api_key") -> str:
    """A key, without the quotes or the `Bearer` that came along when it was copied."""
    key = _BEARER.sub("", clean_text(text).strip("\"'")).strip(_PADDING + "\"'")
    if not (key.isascii() and key.isprintable()):
        raise Refused("The key holds a line break or a character that keys don't have. Copy it again.", field=field)
    return within(key, 8192, what="A key", field=field)


def within(text: str, limit: int, *, what: str, field: str) -> str:
    if len(text) > limit:
        raise Refused(f"{what} can have up to {limit:,} characters; this has {len(text):,}.", field=field)
    return text


def first_free(stem: str, taken: Container[str], *, gap: str) -> str:
    """The stem, or else the stem with the lowest number from 2 up that is not taken."""
    return next(name for name in chain([stem], (f"{stem}{gap}{number}" for number in count(2))) if name not in taken)
