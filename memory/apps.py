from django.apps import AppConfig


class MemoryConfig(AppConfig):
    name = "memory"

    def ready(self) -> None:
        from connectors.signals import notes_deleted, target_proposed
        from core import policy_cache
        from memory import remarks, sharing
        from memory.models import MemorySettings, OptOut

        policy_cache.watch(MemorySettings)
        policy_cache.watch(OptOut)
        target_proposed.connect(sharing.on_target_proposed)
        notes_deleted.connect(remarks.on_notes_deleted)
