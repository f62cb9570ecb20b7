"""A backup: one zip file that restores into SQLite or PostgreSQL, on this version of Doorkeep or a later one.

manifest.json       format, the migrations that were applied, and each table's columns and number of rows
secret.key          unless it was left out
tables/<label>/<n>  a batch of rows as MessagePack; encrypted values stay encrypted
"""

import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory
from typing import Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import msgspec
from django.apps import apps
from django.conf import settings
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

from core import install
from core.errors import Refused
from doorkeep.operations import tables

FORMAT = 1

# Given the number of rows in all, it returns what to call with each number of rows done.
Progress = Callable[[int], Callable[[int], None]]


class Table(msgspec.Struct):
    columns: list[str]
    rows: int


class Manifest(msgspec.Struct):
    format: int
    key_check: str
    migrations: list[tuple[str, str]]
    tables: dict[str, Table]

    @property
    def rows(self) -> int:
        return sum(table.rows for table in self.tables.values())


def write(path: Path, *, with_secret: bool, progress: Progress) -> None:
    """Safe while Doorkeep runs. The file is owner-only, and has its name only once it is whole."""
    with (
        TemporaryDirectory(dir=path.parent, prefix=f"{path.name}.partial-") as drafts,
        NamedTemporaryFile(dir=drafts, delete=False) as draft,
    ):
        with ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as archive, _one_moment():
            _fill(archive, with_secret=with_secret, progress=progress)
        draft.flush()
        os.fsync(draft.fileno())
        Path(draft.name).rename(path)


def _fill(archive: ZipFile, *, with_secret: bool, progress: Progress) -> None:
    manifest = _describe_database()
    advance = progress(manifest.rows)
    archive.writestr("manifest.json", msgspec.json.encode(manifest))
    if with_secret:
        archive.writestr("secret.key", settings.SECRET_KEY)
    for model in tables.lasting_models(apps):
        for number, batch in enumerate(tables.read(model, model._meta.concrete_fields)):
            archive.writestr(f"tables/{model._meta.label_lower}/{number}", msgspec.msgpack.encode(batch))
            advance(len(batch))


class Backup:
    def __init__(self, path: Path) -> None:
        try:
            self._archive = ZipFile(path)
            self.manifest = msgspec.json.decode(self._archive.read("manifest.json"), type=Manifest)
            damaged = self._archive.testzip()
        except (OSError, BadZipFile, zlib.error, KeyError, msgspec.DecodeError) as error:
            raise Refused(f"{path} can't be read as a Doorkeep backup: {error}") from None
        if damaged:
            raise Refused(f"{path} is damaged, in {damaged}.")
        known = MigrationExecutor(connection).loader.graph.nodes
        if self.manifest.format > FORMAT or not known.keys() >= set(self.manifest.migrations):
            raise Refused("This backup was made by a newer Doorkeep. Upgrade, then restore it.")

    @property
    def secret(self) -> str | None:
        return self._archive.read("secret.key").decode() if "secret.key" in self._archive.namelist() else None

    def load(self, progress: Progress) -> None:
        """Fill an empty database, with its tables as they were when the backup was made."""
        models = MigrationExecutor(connection).migrate(self.manifest.migrations).apps
        advance = progress(self.manifest.rows)
        with transaction.atomic():
            for label, table in self.manifest.tables.items():
                model = models.get_model(label)
                fields: list[Any] = [model._meta.get_field(name) for name in table.columns]
                for name in self._archive.namelist():
                    if name.startswith(f"tables/{label}/"):
                        tables.write(model, fields, batch := msgspec.msgpack.decode(self._archive.read(name)))
                        advance(len(batch))
            with connection.cursor() as cursor:
                for statement in connection.ops.sequence_reset_sql(no_style(), tables.lasting_models(models)):
                    cursor.execute(statement)


def _describe_database() -> Manifest:
    described = {
        model._meta.label_lower: Table(
            [field.name for field in model._meta.concrete_fields], model._base_manager.count()
        )
        for model in tables.lasting_models(apps)
    }
    own_apps = {label.partition(".")[0] for label in described}
    latest = [node for node in MigrationExecutor(connection).loader.graph.leaf_nodes() if node[0] in own_apps]
    return Manifest(FORMAT, install.current().key_check, latest, described)


@contextmanager
def _one_moment() -> Iterator[None]:
    """Read the database as it stood at one moment. `atomic` would take SQLite's write lock, and stop every call."""
    with connection.cursor() as cursor:
        cursor.execute("BEGIN" if connection.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")
