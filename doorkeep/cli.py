import gc
import os
import sys

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import ManagementUtility, get_commands, load_command_class

from core import VERSION


class CommandLine(ManagementUtility):
    def main_help_text(self, commands_only: bool = False) -> str:
        """Django's own list would bury Doorkeep's commands among fifty others."""
        if commands_only:
            return super().main_help_text(commands_only)
        own = sorted(name for name, app in get_commands().items() if app == "doorkeep" and name != "flush")
        listing = "\n".join(f"  {name:<15}{load_command_class('doorkeep', name).help}" for name in own)
        return f"Usage: doorkeep COMMAND\n\n{listing}\n\n`doorkeep help COMMAND` gives a command's options."


def main() -> None:
    if sys.argv[1:] in (["--version"], ["version"]):
        print(f"Doorkeep {VERSION}")
        return
    # At its default pace, the garbage collector takes a quarter of the start.
    gc.set_threshold(25_000)
    os.environ["DJANGO_SETTINGS_MODULE"] = "doorkeep.settings"
    try:
        settings.INSTALLED_APPS  # noqa: B018 - loads the settings
    except (ImproperlyConfigured, OSError, ValueError) as error:
        sys.exit(f"Doorkeep's configuration is wrong. {error}")
    CommandLine(["doorkeep", *sys.argv[1:]]).execute()
