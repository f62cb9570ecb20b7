"""The file that holds the install's secret, from which the encryption and signing keys are derived."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

created_just_now: set[Path] = set()


def generate() -> str:
    return secrets.token_urlsafe(48)


def read_or_create(path: Path) -> str:
    if not path.exists():
        with suppress(FileExistsError):
            create(path, generate())
            created_just_now.add(path)
    if not (text := path.read_text(encoding="utf-8-sig").strip()):
        raise ValueError(f"{path} is empty. Put the secret back in it, or delete it if this install is new.")
    return text


def create(path: Path, text: str) -> None:
    """Link a finished, owner-only file into place, so that processes that start together agree on one secret."""
    with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
        print(text, file=draft, flush=True)
        os.fsync(draft.fileno())
        path.hardlink_to(draft.name)
    # Its name too must be on disk before anything is encrypted with it.
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)
