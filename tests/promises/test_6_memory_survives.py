"""Memory failure never fails a run. A recording survives outages and restarts and is not stored twice."""

import math
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.conftest import MODES
from tests.harness.runs import component
from tests.harness.waiting import eventually
from tests.memory.scene import Scene
from tests.standins.http_agent import HttpAgent


def test_a_run_succeeds_without_memory_however_recall_fails(memory):
    memory.teach("Drinks tea.")
    for kind in ("down", "error", "rate_limit", "drop_reply"):
        memory.honcho.fail(kind, path="/representation")
        run = memory.chat(mode="task")
        assert component(memory.remote.jobs[-1], "long_term_memory") is None
        assert memory.events(run)["memory_recall_failed"]["status"] == "unavailable"
    assert "Drinks tea." in memory.recalled()


@pytest.mark.slow
def test_a_recording_outlasts_an_outage_and_a_lost_reply(memory):
    memory.honcho.fail("drop_reply", path="/messages")
    with memory.honcho.stopped():
        run = memory.chat("Said during the outage.")
    memory.event(run, "memory_recorded")
    assert memory.recorded == ["Said during the outage."]


def test_a_recording_that_honcho_refuses_is_counted_and_blocks_no_other(memory):
    memory.honcho.fail("refuse", path="/messages")
    run = memory.chat("Refused.")
    assert memory.event(run, "memory_recording_failed")["error"] == "Honcho answered with HTTP 422."
    memory.say("Accepted.", threadId=run["threadId"])
    assert memory.admin.get("/settings/memory/recordings")["failed"] == 1
    memory.admin.post("/settings/memory/recordings/retry")
    memory.event(run, "memory_recorded")
    assert memory.recorded == ["Accepted.", "Refused."]


@pytest.mark.slow
@pytest.mark.timeout(600)
@pytest.mark.parametrize("mode", MODES)
def test_of_200_recordings_through_faults_and_killed_workers_none_is_lost_or_doubled(own_install, honcho, mode):
    doorkeep = own_install(mode, DOORKEEP_LEASE_SECONDS=3, DOORKEEP_RECORD_SECONDS=4)
    with HttpAgent() as remote:
        scene = Scene(doorkeep, honcho, remote)
    outside, worker = scene.outside_agent(relaysPersonInput=True), doorkeep.worker or doorkeep.web
    texts = [f"Message number {number}." for number in range(200)]

    def say(number):
        turn = outside.post("/turns", {"input": texts[number], "threadKey": str(number % 20)})
        outside.post(f"/turns/{turn['runId']}/end", {"status": "succeeded"})

    def say_all(numbers):
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(say, numbers))

    with honcho.stopped():
        say_all(range(20))
    for start in (20, 80, 140):
        for _ in range(5):
            # Five seconds is past the time limit, so Honcho stores those after Doorkeep has given up on them.
            for kind, seconds in [("down", 0), ("rate_limit", 1), ("drop_reply", 0), ("error", 0), ("slow", 0.3)]:
                honcho.fail(kind, path="/messages", seconds=seconds)
        honcho.fail("slow", times=2, path="/messages", seconds=5)
        honcho.fail("error", times=3, path="/messages/list")
        say_all(range(start, start + 55))
        honcho.fail("slow", times=math.inf, path="/messages", seconds=2)
        sends = len(scene.requests_to("/messages"))
        say_all(range(start + 55, start + 60))
        eventually(lambda: len(scene.requests_to("/messages")) > sends, seconds=120)  # noqa: B023
        worker.kill()
        worker.wait()
        honcho.recover()
        worker = doorkeep.start_worker() if doorkeep.worker else doorkeep.serve()

    counts = eventually(
        lambda: (now := scene.admin.get("/settings/memory/recordings"))["sent"] == 200 and now, seconds=240
    )
    assert (counts["waiting"], counts["failed"]) == (0, 0)
    assert Counter(scene.recorded) == Counter(texts)
    sends = scene.requests_to("/messages")
    assert len(sends) > 200
    assert {len(body["messages"]) for body in sends} == {1}
