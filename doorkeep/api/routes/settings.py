from ninja import Router, Status

from core import install
from doorkeep.api.auth import VIEWER, Request
from doorkeep.api.schema import In, Out
from memory import configuration, outbox, policy
from memory.honcho import workspaces
from memory.models import Provider

router = Router(by_alias=True)


class MemoryOut(Out):
    provider: Provider
    url: str
    workspace_id: str
    has_api_key: bool
    max_context_tokens: int


class SettingsOut(Out):
    memory_connectors: bool
    memory: MemoryOut


class MemoryChange(In, configuration.Change):
    """An `apiKey` that is null or empty clears the saved one."""

    shown_as = MemoryOut

    def as_change(self) -> configuration.Change:
        api_key = (self.api_key or "") if "api_key" in self.model_fields_set else None
        return self.model_copy(update={"api_key": api_key})


class SettingsChange(In):
    memory_connectors: bool | None = None
    memory: MemoryChange | None = None


class TestOut(Out):
    ok: bool
    detail: str


class RecordingsOut(Out):
    waiting: int
    sent: int
    failed: int
    last_error: str


@router.get("/settings", response=SettingsOut, auth=VIEWER)
def get_settings(request: Request) -> SettingsOut:
    config = policy.saved()
    memory = MemoryOut.of(config, has_api_key=bool(config.api_key))
    return SettingsOut(memory_connectors=install.current().memory_connectors, memory=memory)


@router.patch("/settings", response=SettingsOut)
def change_settings(request: Request, body: SettingsChange) -> SettingsOut:
    # Memory's part comes first, since only it can be refused.
    if body.memory is not None:
        configuration.save(actor=request.auth, change=body.memory.as_change())
    if body.memory_connectors is not None:
        install.set_memory_connectors(actor=request.auth, enabled=body.memory_connectors)
    return get_settings(request)


@router.post("/settings/memory/test", response=TestOut)
def test_memory(request: Request) -> TestOut:
    return TestOut.of(workspaces.test(policy.saved()))


@router.post("/settings/memory/workspace", response={204: None})
def create_workspace(request: Request) -> Status[None]:
    workspaces.create(actor=request.auth, config=policy.saved())
    return Status(204, None)


@router.get("/settings/memory/recordings", response=RecordingsOut)
def count_recordings(request: Request) -> RecordingsOut:
    return RecordingsOut.of(outbox.summary())


@router.post("/settings/memory/recordings/retry", response=RecordingsOut)
def retry_recordings(request: Request) -> RecordingsOut:
    outbox.retry_failed(actor=request.auth)
    return count_recordings(request)
