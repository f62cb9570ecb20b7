"""Taking credentials out of whatever goes to a provider or comes back from one."""

from collections.abc import Iterable

from connectors import credentials
from connectors.striking import struck
from core import redaction
from core.text import clean_text
from memory import policy
from memory.models import MemorySettings

MOST_KNOWN_HARMLESS = 50_000

# Hashes of texts in which the scanner found nothing. The texts themselves are not kept.
_harmless: set[int] = set()


def warm_up_if_enabled() -> None:
    if not redaction.is_warm() and policy.saved().is_enabled:
        redaction.warm_up()


def scrub(text: str, config: MemorySettings) -> str:
    """It takes CPU time, and waits while the scanner loads, so keep it off the loop."""
    return redaction.redact(*_without_own_key([text], config))


def scrub_facts(facts: Iterable[str], config: MemorySettings) -> list[str]:
    """Runs recall mostly the same facts, so only new ones are scanned: together, and one by one if that finds any."""
    if len(_harmless) > MOST_KNOWN_HARMLESS:
        _harmless.clear()
    texts = _without_own_key(facts, config)
    new = [text for text in texts if hash(text) not in _harmless]
    redacted = {text: redaction.redact(text) for text in new} if redaction.find_credential("\n".join(new)) else {}
    _harmless.update(hash(text) for text in new if redacted.get(text, text) == text)
    return [redacted.get(text, text) for text in texts]


def _without_own_key(texts: Iterable[str], config: MemorySettings) -> list[str]:
    secrets = credentials.secrets({"api_key": config.api_key} if config.api_key else {})
    return [struck(clean_text(text), secrets) for text in texts]
