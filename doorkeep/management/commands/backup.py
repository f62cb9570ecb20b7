from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from doorkeep.management import base
from doorkeep.operations import archive, existing


class Command(base.Command):
    help = "Write everything to one file. Doorkeep may be running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--without-secret", action="store_true", help="you keep the secret somewhere else")

    def handle(self, *, file: Path, without_secret: bool, **_: Any) -> str:
        if file.exists():
            raise CommandError(f"{file} exists already. Choose another name.")
        existing.open_database()
        try:
            archive.write(file, with_secret=not without_secret, progress=self.progress)
        except OSError as error:
            raise CommandError(f"{file} can't be written: {error.strerror}.") from None
        about_secret = "Restoring it needs the secret" if without_secret else "It holds the secret, so keep it private"
        return f"\nWrote {file}. {about_secret}."
