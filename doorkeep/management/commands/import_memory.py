from argparse import ArgumentParser
from typing import Any

from django.template.defaultfilters import pluralize

from core import loop, outbound, people
from core.text import clean_line
from doorkeep.management import base
from doorkeep.operations import existing
from memory.honcho import importing


class Command(base.Command):
    help = "Copy another Honcho peer's facts, such as Slab's, to a person. It is safe to repeat."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")
        parser.add_argument(
            "--peer", type=clean_line, default="operator", help="whose facts (default: Slab's operator)"
        )

    def handle(self, *, username: str, peer: str, **_: Any) -> None:
        existing.open_database()
        person = people.find(username)
        try:
            count = importing.copy_facts(from_peer=peer, person=person)
        finally:
            loop.run(outbound.close())
        self.stdout.write(f"Doorkeep copied {count:,} new fact{pluralize(count)} from the peer “{peer}” to {person}.")
