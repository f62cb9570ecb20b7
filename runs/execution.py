"""The worker's part. A run is a coroutine on the process's loop, so however long it takes, it holds no thread."""

import asyncio
import logging
from collections.abc import Sequence
from functools import partial

from django.conf import settings
from django.db import Error, transaction

from connectors.striking import struck
from core import leases, wakeups
from core.db import restarts
from core.db.batch import Batch
from core.db.threads import in_thread
from memory import recording
from runs import briefings, claiming, ending, setups
from runs.adapter import AdapterError, Job, Reply
from runs.briefings import Start
from runs.models import Mode, Run, Setup, Status, Trigger

# How long a lost wake-up can delay a cancellation.
POLL_SECONDS = 2
SHUTDOWN_GRACE_SECONDS = 5
LONGEST_AGENT_ERROR = 4000

logger = logging.getLogger(__name__)

_leases = leases.Leases(Run)


async def advance(agent_id: str) -> None:
    """Run whatever is at the front of the agent's queue, unless the agent is busy."""
    if wakeups.closing.is_set() or not (claimed := await in_thread(claiming.claim_next, agent_id)):
        return
    start, setup = claimed
    with _leases.hold(start.run.pk):
        outcome = await _execute(start, setup)
        await restarts.waited_out(partial(_finish, start, outcome))


async def _execute(start: Start, setup: Setup) -> Reply | AdapterError:
    work = asyncio.create_task(_ask_agent(start, setup))
    try:
        interruption = await _watch(start.run.pk, work, setup.timeout_seconds)
    finally:
        work.cancel()
        await asyncio.wait([work])
    if work.cancelled():
        return AdapterError(interruption)
    try:
        return work.result()
    except AdapterError as error:
        return error
    except Exception:
        logger.exception("A run failed", extra={"run_id": start.run.pk})
        return AdapterError("Doorkeep failed while running this. Its log says why.")


async def _ask_agent(start: Start, setup: Setup) -> Reply:
    briefing, secrets = await briefings.complete(start), [*setups.secrets(setup), start.mcp["token"]]

    async def show(text: str) -> None:
        await _previews.submit((start.run.pk, struck(text, secrets)))

    try:
        reply = await setup.adapter.run(Job(setup.options, setup.credential, briefing, show))
    except AdapterError as error:
        # Error pages often repeat the request, and neither recalled text nor a call's result may be stored here.
        is_private = start.outcomes or any(each["name"] == "long_term_memory" for each in briefing["components"])
        said = struck(error.said, secrets)
        error.said = "" if is_private else said.strip()[-LONGEST_AGENT_ERROR:]
        raise
    return Reply(struck(reply.output, secrets), reply.session)


async def _watch(run_id: str, work: asyncio.Task[Reply], seconds: float) -> str:
    """Wait until the work is done or must be interrupted, and say why it would be."""
    clock = asyncio.get_running_loop().time
    deadline, why = clock() + seconds, f"It timed out after {seconds:g} seconds."
    grace = min(SHUTDOWN_GRACE_SECONDS, settings.SHUTDOWN_SECONDS / 2)
    with wakeups.Bell(run_id) as bell:
        work.add_done_callback(bell.ring)
        while not work.done() and clock() < deadline and await _is_wanted(run_id):
            if wakeups.closing.is_set() and clock() + grace < deadline:
                deadline, why = clock() + grace, "Doorkeep was shut down before the agent had answered."
            await bell.wait(min(POLL_SECONDS, deadline - clock()))
    return why


async def _is_wanted(run_id: str) -> bool:
    try:
        return await _checks.submit(run_id)
    except Error:
        return True


async def _finish(start: Start, outcome: Reply | AdapterError) -> None:
    run, caller = start.run, start.caller
    is_recorded = isinstance(outcome, Reply) and run.mode == Mode.CHAT and run.trigger == Trigger.PERSON
    draft = await recording.prepare(caller.agent, caller.person, run.input) if is_recorded else None
    await in_thread(_store_end, run, outcome, draft)


@transaction.atomic
def _store_end(run: Run, outcome: Reply | AdapterError, draft: recording.Draft | None) -> None:
    """A run that was cancelled meanwhile stays so, and only lets go of its queue."""
    if isinstance(outcome, Reply):
        ending.succeed(run, outcome, draft)
    else:
        ending.end(run, Status.FAILED, str(outcome), agent_error=outcome.said or None)
    ending.free_queue(run)


def _still_running(ids: Sequence[str]) -> list[bool]:
    statuses = dict(Run.objects.filter(pk__in=ids).order_by().values_list("pk", "status"))
    return [statuses.get(run_id) == Status.RUNNING for run_id in ids]


@transaction.atomic
def _store_previews(previews: Sequence[tuple[str, str]]) -> list[int]:
    return [Run.objects.filter(pk=run_id).open().update(output=text) for run_id, text in previews]


_checks = Batch(_still_running)
_previews = Batch(_store_previews)
