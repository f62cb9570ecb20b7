import json

import pytest

from tests.harness.runs import add_http_agent, component, ended, finish, follow_up_in, start
from tests.harness.waiting import eventually
from tests.standins.http_agent import call_tool

LONG_RESULT = "Deleted. " * 5000


class Asker:
    """An agent that asks to delete once for each word of a message that starts with "Delete"."""

    def __init__(self, install, remote, upstream):
        self.admin, self.remote = install.admin, remote
        self.agent = add_http_agent(install, remote)
        self.tool = install.connect(upstream.url, self.agent).tool("delete_note")
        remote.answer = self._answer

    def requests(self, count):
        eventually(lambda: len(self.admin.calls_of(self.agent)) >= count)
        return [call["id"] for call in reversed(self.admin.calls_of(self.agent))]

    def triggers(self):
        """Of all its runs, once a last one has shown that the queue is empty."""
        finish(self.admin, self.agent, "Anything more?")
        return [job["context"]["trigger"] for job in self.remote.jobs[:-1]]

    def _answer(self, job):
        verb, *notes = job["input"].split()
        return {
            "output": [call_tool(job, self.tool, text=note).status for note in notes] if verb == "Delete" else "Noted"
        }


@pytest.fixture
def asker(home, remote, upstream):
    return Asker(home, remote, upstream)


def test_an_approval_after_the_run_brings_the_whole_outcome_once_for_the_same_person(doorkeep, remote, upstream):
    asker, operator = Asker(doorkeep, remote, upstream), doorkeep.api("operator")
    upstream.answers["delete_note"] = {"content": [{"type": "text", "text": LONG_RESULT}]}
    run = finish(operator, asker.agent, "Delete draft", mode="task", workItem={"key": "OPS-7", "title": "Tidy"})
    (call_id,) = asker.requests(1)

    doorkeep.admin.approve(call_id)
    follow_up = follow_up_in(operator, run["threadId"])

    job = remote.jobs[1]
    (outcome,) = job["context"]["outcomes"]
    assert (outcome["callId"], outcome["status"], outcome["arguments"]) == (call_id, "succeeded", {"text": "draft"})
    assert LONG_RESULT in job["input"]
    assert (job["threadId"], job["mode"], job["context"]["workItem"]["key"]) == (run["threadId"], "task", "OPS-7")
    assert (follow_up["person"], follow_up["callIds"]) == ("operator", [call_id])
    assert "Deleted." not in json.dumps([follow_up, operator.items(f"/runs/{follow_up['id']}/events")])
    assert asker.triggers() == ["person", "follow_up"]
    assert upstream.calls == [("delete_note", {"text": "draft"})]


def test_decisions_that_the_run_never_collected_come_together_after_it(doorkeep, remote, upstream):
    asker, api = Asker(doorkeep, remote, upstream), doorkeep.admin
    remote.is_holding = True
    run = start(api, asker.agent, "Delete one two")
    first, second = asker.requests(2)
    # The agent's hold must be over, or it would be handed the outcome itself.
    eventually(lambda: remote.answered)
    api.approve(first)
    api.deny(second, reason="We still need it.")
    api.settled(first)
    remote.is_holding = False

    assert follow_up_in(api, run["threadId"])["callIds"] == [first, second]
    assert "We still need it." in remote.jobs[1]["input"]
    assert asker.triggers() == ["person", "follow_up"]


def test_an_outcome_that_was_collected_meanwhile_brings_no_follow_up(asker, remote):
    run = finish(asker.admin, asker.agent, "Delete draft")
    (call_id,) = asker.requests(1)
    remote.is_holding = True
    busy = start(asker.admin, asker.agent, "Busy")
    eventually(lambda: len(remote.jobs) == 2)
    asker.admin.deny(call_id)
    assert call_tool(remote.jobs[1], "doorkeep_wait", id=call_id).status == "denied"
    remote.is_holding = False
    ended(asker.admin, busy)

    assert asker.triggers() == ["person", "person"]
    assert len(asker.admin.items("/runs", threadId=run["threadId"])) == 1


def test_a_cancelled_follow_up_stays_away_until_it_is_tried_again(asker, remote):
    api = asker.admin
    run = finish(api, asker.agent, "Delete draft")
    remote.is_holding = True
    start(api, asker.agent, "Busy")
    api.deny(*asker.requests(1))
    queued = api.items("/runs", threadId=run["threadId"])[0]
    api.post(f"/runs/{queued['id']}/cancel")
    remote.is_holding = False
    assert asker.triggers() == ["person", "person"]

    ended(api, api.post(f"/runs/{queued['id']}/retry"))
    assert [outcome["status"] for outcome in remote.jobs[-1]["context"]["outcomes"]] == ["denied"]


@pytest.mark.slow
def test_an_expiry_starts_no_run_but_reaches_the_threads_next_one(asker, remote):
    api = asker.admin
    remote.answer = lambda job: {"output": call_tool(job, asker.tool).text if job["input"] == "Ask" else ""}
    api.patch(f"/agents/{asker.agent.id}", {"expirySeconds": 1.5})
    run = finish(api, asker.agent, "Ask")
    assert api.settled(*asker.requests(1))["status"] == "expired"

    for _ in range(2):
        finish(api, asker.agent, "Well?", threadId=run["threadId"])
    told = [component(job, "request_outcomes") or "" for job in remote.jobs]
    assert (len(told), told[2]) == (3, "")
    # On a very slow machine, the first run is still waiting at the expiry and is told itself.
    assert ("expired" in told[1]) != ("expired" in run["output"])
