"""Taking known secrets out of what comes back from a server or an agent."""

import json
import re
from collections.abc import Iterable
from typing import AnyStr

from core.redaction import REDACTED

_NEVER_ESCAPED = re.compile(r"[A-Za-z0-9]*")


def struck(text: AnyStr, secrets: Iterable[str]) -> AnyStr:
    """Without the secrets, as they are or as JSON or a URL may spell them."""

    def as_text(part: str) -> AnyStr:
        return part.encode() if isinstance(text, bytes) else part

    # The longest goes first, or a secret that holds another would be left in pieces.
    for secret in sorted(secrets, key=len, reverse=True):
        if as_text(max(_NEVER_ESCAPED.findall(secret), key=len)) in text:
            text = re.sub(as_text("".join(map(_spellings, secret))), as_text(REDACTED), text)
    return text


def _spellings(character: str) -> str:
    """JSON writers differ in what they escape, and a result's text is often JSON that is escaped once more."""
    if _NEVER_ESCAPED.fullmatch(character):
        return character
    in_json = {json.dumps(character)[1:-1], rf"\u{ord(character):04x}", character.replace("/", r"\/")}
    twice = {form.replace("\\", r"\\").replace('"', r"\"") for form in in_json}
    twice |= {form.replace("/", r"\/") for form in twice}
    in_url = {"".join(f"%{byte:02x}" for byte in character.encode()), character.replace(" ", "+")}
    return f"(?i:{'|'.join(map(re.escape, sorted(in_json | twice | in_url, key=len, reverse=True)))})"
