"""Find and remove credentials in text, offline and in time linear in its length."""

from core.redaction.findings import REDACTED
from core.redaction.scanner import is_warm, warm_up
from core.redaction.services import find_credential, redact

__all__ = ["REDACTED", "find_credential", "is_warm", "redact", "warm_up"]
