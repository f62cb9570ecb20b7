"""Vendors' keys, found by Kingfisher's rules. Only its offline `Scanner` is used, never its `Validator`."""

import re
import threading
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from core.redaction.findings import Finding
from core.redaction.values import is_placeholder

if TYPE_CHECKING:
    from kingfisher_sdk import Scanner

# Kingfisher counts bytes, takes NULs for UTF-16, and expects a key to end as it would in code. Blanking all but
# printable ASCII, and the punctuation that follows a word in prose, makes its offsets ours and ends keys cleanly.
NOT_CODE = re.compile(r"[^\t\n -~]|\*|[.,!?)\]>](?![\w/+-])", re.ASCII)
URL_PASSWORD = re.compile(r"[\w+]+://[^:@]*:([^@]*)@")
# Some rules search to the end of their input from every start, so long text is scanned in overlapping windows.
WINDOW, OVERLAP = 10_000, 2_000

_loading = threading.Lock()


def warm_up() -> None:
    """Load the scanner now, so that the first redaction does not wait for it."""
    _scanner()


def is_warm() -> bool:
    return bool(_load.cache_info().currsize)


def find(text: str) -> Iterator[Finding]:
    code = NOT_CODE.sub(" ", text)
    for offset in range(0, len(code), WINDOW - OVERLAP):
        for match in _scanner().scan(code[offset : offset + WINDOW]):
            start, end = offset + match.location["start_offset"], offset + match.location["end_offset"]
            # The invisible matches are a key's companions, such as account ids and host names.
            if match.visible and not _is_example(text[start:end]):
                yield Finding(start, end, "an API key")


def _is_example(value: str) -> bool:
    """Database rules report a whole URL, even where its password is a placeholder or is already redacted."""
    url = URL_PASSWORD.match(value)
    return is_placeholder(url[1] if url else value)


def _scanner() -> "Scanner":
    with _loading:
        return _load()


@cache
def _load() -> "Scanner":
    from kingfisher_sdk import Scanner

    return Scanner()
