"""Policy held in memory and checked against one version in the database.

Every change to a watched model replaces the version in the same transaction. So once a revocation has
returned, the next reader, in any process, finds its snapshot out of date and starts an empty one.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, TypeVar

from django.db import models
from django.db.models.signals import m2m_changed, post_delete, post_save

from core.db import rows
from core.db.batch import Batch
from core.db.threads import in_thread
from core.ids import new_id
from core.models import Install

T = TypeVar("T")


class Snapshot:
    """Remembers what loaders returned under one version. A loader takes the snapshot first, to call other loaders.

    None is not remembered, so guessing at tokens or tool names fills no memory.
    """

    def __init__(self, version: str) -> None:
        self.version = version
        self._loaded: dict[Hashable, Any] = {}

    def get(self, loader: Callable[..., T], *key: Hashable) -> T:
        value: Any = self._loaded.get((loader, key))
        if value is None and (value := loader(self, *key)) is not None:
            self._loaded[loader, key] = value
        return value

    async def aget(self, loader: Callable[..., T], *key: Hashable) -> T:
        value = self._loaded.get((loader, key))
        return await in_thread(self.get, loader, *key) if value is None else value


_latest = Snapshot("")


def current() -> Snapshot:
    global _latest
    [(version,)] = rows.fetch("SELECT policy_version FROM core_install")
    snapshot = _latest
    if snapshot.version != version:
        snapshot = _latest = Snapshot(version)
    return snapshot


def _current_for_all(askers: Sequence[None]) -> list[Snapshot]:
    return [current()] * len(askers)


_checks = Batch(_current_for_all)


async def acurrent() -> Snapshot:
    return await _checks.submit(None)


def changed() -> None:
    """Call this after a bulk write to a watched model, which sends no signal."""
    Install.objects.update(policy_version=new_id())


def watch(model: type[models.Model], *, ignoring: Iterable[str] = ()) -> None:
    """Treat every change to `model` as a change of policy, except a save of only the ignored fields."""
    ignored = frozenset(ignoring)

    def on_change(update_fields: frozenset[str] | None = None, **_: object) -> None:
        if not (update_fields and update_fields <= ignored):
            changed()

    post_save.connect(on_change, model, weak=False)
    post_delete.connect(on_change, model, weak=False)
    for field in model._meta.many_to_many:
        m2m_changed.connect(on_change, field.remote_field.through, weak=False)
