import sys
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

import click
from django.core.management import BaseCommand, CommandError

from core.errors import Refused


class Command(BaseCommand):
    """A command that starts quickly, reports a refusal as a plain message, and can show progress."""

    requires_system_checks = []

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            with ExitStack() as self._progress_bars:
                return super().execute(*args, **options)
        except Refused as refusal:
            raise CommandError(refusal) from None

    def progress(self, total: int) -> Callable[[int], None]:
        bar: Any = click.progressbar(length=total, label=f"Rows: {total:,}", file=sys.stderr)
        return self._progress_bars.enter_context(bar).update
