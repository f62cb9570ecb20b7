"""Recall and recording, as runs and turns meet them."""

import re

import pytest
from starlette.responses import Response

from connectors.catalog.honcho import peer_for_agent
from tests.harness.runs import component, ended, finish, start
from tests.harness.waiting import eventually
from tests.redaction.samples import fill
from tests.standins.http_agent import call_tool

EUROS = "Always quote prices in euros."


def test_recall_is_one_request_for_the_persons_own_peer(memory):
    memory.teach(EUROS)
    secret = fill("PGPASSWORD={{alnum:16}}")
    run = memory.chat(f"Fix {secret.text} now", mode="task", workItem={"key": "OPS-7", "title": "Price list"})

    ((_, path, body),) = memory.honcho.requests
    assert path.endswith(f"/peers/{memory.peer()}/representation")
    assert (
        body["search_query"]
        == "Fix PGPASSWORD=[REDACTED] now\nAgent: Researcher\nMode: task\nWork item: OPS-7 Price list"
    )
    job = memory.remote.jobs[-1]
    text = component(job, "long_term_memory")
    assert EUROS in text
    assert text in job["instructions"]
    event = memory.events(run)["memory_recall_completed"]
    assert (event["status"], event["truncated"], event["characters"]) == ("recalled", False, len(text))
    assert 0 < event["approxTokens"] <= 900
    assert event["durationMs"] > 0


@pytest.mark.slow
def test_a_long_prompt_makes_a_query_that_honcho_takes_with_no_piece_of_a_key(memory):
    key = fill("ghp_{{alnum:36}}")
    memory.recalled("é " * 740 + key.text + " more" * 20_000)
    (query,) = (body["search_query"] for body in memory.requests_to("/representation"))
    assert len(query.encode()) < 8192
    assert key.secrets[0][:6] not in query


def test_a_correction_reaches_the_very_next_run_in_another_thread_before_honcho_has_it(memory):
    memory.honcho.fail("rate_limit", path="/messages", seconds=50)
    run = memory.chat(EUROS)
    assert re.search(f"Recent remarks.*\n.*{EUROS}", memory.recalled("What does it cost?"))
    assert memory.recalled(threadId=run["threadId"]) == ""
    assert memory.recorded == []


def test_a_thread_takes_two_requests_to_record_and_then_one(memory):
    first = memory.say("One.")
    memory.say("Two.", threadId=first["threadId"])
    asked = [path.rpartition("/")[2] for _, path, _ in memory.honcho.requests]
    assert asked == ["representation", "sessions", "messages", "representation", "messages"]

    (session,) = memory.workspace.sessions
    assert re.fullmatch(r"thread-[0-9a-f]{30}", session)
    observed = {peer: choices["observe_me"] for peer, choices in memory.workspace.members[session].items()}
    assert observed == {memory.peer(): True, peer_for_agent(memory.agent.id): False}


@pytest.mark.slow
def test_a_person_is_one_peer_through_every_way_in(memory):
    memory.say("In a chat.")
    outside = memory.outside_agent(relaysPersonInput=True)
    turn = outside.post("/turns", {"input": "In a turn.", "threadKey": "a very long key: " * 20})
    outside.post(f"/turns/{turn['runId']}/end", {"status": "succeeded"})
    memory.event({"id": turn["runId"]}, "memory_recorded")
    assert [message["peer_id"] for message in memory.workspace.messages] == [memory.peer()] * 2
    assert max(map(len, memory.workspace.sessions)) < 100


def test_only_what_the_person_typed_in_a_successful_chat_is_recorded(memory):
    memory.teach(EUROS)
    for mode in ("task", "automation"):
        memory.chat("A machine's prompt.", mode=mode)
    answer, memory.remote.answer = memory.remote.answer, lambda job: Response(status_code=500)
    assert finish(memory.admin, memory.agent, "In a run that fails.")["status"] == "failed"
    memory.remote.answer = answer
    memory.say("Typed.")
    assert memory.recorded == ["Typed."]
    assert [remark["text"] for remark in memory.admin.items("/memory/remarks")] == ["Typed."]


@pytest.mark.slow
def test_a_follow_up_is_not_recorded(memory, upstream):
    tool = memory.install.connect(upstream.url, memory.agent).tool("delete_note")
    asked = []
    memory.remote.answer = lambda job: {"output": str(asked or asked.append(call_tool(job, tool).call_id))}
    memory.say("Delete it.")
    memory.admin.approve(asked[0])
    follow_up = ended(memory.admin, {"id": eventually(lambda: memory.remote.jobs[1:])[0]["runId"]})
    assert follow_up["status"] == "succeeded"
    assert "memory_recording_queued" not in memory.events(follow_up)


def test_credentials_are_removed_before_anything_is_stored_or_sent(memory):
    typed = fill("Run PGPASSWORD={{alnum:14}} psql, my password is {{word:9}}. Commit 9fceb02d0ae598e95dc970b74767f193")
    memory.say(f"{typed.text} {memory.honcho.admin_key} {memory.agent.token}")
    expected = (
        "Run PGPASSWORD=[REDACTED] psql, my password is [REDACTED]. Commit 9fceb02d0ae598e95dc970b74767f193 "
        "[REDACTED] [REDACTED]"
    )
    assert memory.recorded == [expected]
    assert memory.admin.items("/memory/remarks")[0]["text"] == expected
    assert not any(secret in str(memory.honcho.requests) + memory.install.log for secret in typed.secrets)


def test_a_message_over_honchos_limit_arrives_whole_in_one_request(memory):
    text = " ".join(f"word{number}" for number in range(8000))
    memory.say(text)
    assert len(memory.recorded) == 3
    assert "".join(memory.recorded) == text
    assert len(memory.requests_to("/messages")) == 1


def test_turns_get_recall_and_are_recorded_only_with_a_relaying_token(memory):
    memory.teach(EUROS)
    for relays in (False, True):
        outside = memory.outside_agent(relaysPersonInput=relays)
        turn = outside.post("/turns", {"input": f"Relays: {relays}."})
        assert EUROS in component(turn, "long_term_memory")
        outside.post(f"/turns/{turn['runId']}/end", {"status": "succeeded", "output": "A reply."})
    assert eventually(lambda: memory.recorded) == ["Relays: True."]
    assert len(memory.admin.items("/memory/remarks")) == 1


def test_recalled_text_that_an_agent_passes_back_is_not_recorded_again(memory):
    memory.teach(EUROS)
    memory.say(f"{memory.recalled()}\r\nWhat is new?")
    assert memory.recorded == ["What is new?"]


def test_an_agent_that_opts_out_is_given_nothing_and_records_nothing(memory):
    memory.teach(EUROS)
    path = f"/agents/{memory.agent.id}/memory"
    assert memory.admin.patch(path, {"enabled": False}) == {"enabled": False}
    events = memory.events(memory.chat("From a customer."))
    assert events["memory_recall_completed"]["status"] == "disabled"
    assert "memory_recording_queued" not in events
    assert memory.honcho.requests == []
    memory.admin.patch(path, {"enabled": True})
    assert EUROS in memory.recalled()


@pytest.mark.slow
def test_a_service_account_has_no_memory(memory):
    account = memory.admin.post("/service-accounts", {"username": "unattended"})
    outside = memory.outside_agent(person=account["id"], relaysPersonInput=True)
    turn = outside.post("/turns", {"input": "From anyone."})
    outside.post(f"/turns/{turn['runId']}/end", {"status": "succeeded"})
    assert "memory_recording_queued" not in memory.events({"id": turn["runId"]})
    assert memory.honcho.requests == []


@pytest.mark.slow
def test_disabling_during_a_run_stops_its_recording(memory):
    memory.remote.is_holding = True
    run = start(memory.admin, memory.agent, "Said while it was on.")
    eventually(lambda: memory.remote.jobs)
    memory.configure(provider="disabled")
    memory.remote.is_holding = False
    assert ended(memory.admin, run)["status"] == "succeeded"
    assert "memory_recording_queued" not in memory.events(run)


def test_built_in_memory_brings_own_notes_and_remarks_and_sends_nothing(memory):
    memory.configure(provider="builtin")
    notes = memory.install.connect(None, memory.agent, connector="builtin")
    for text in (EUROS, "Drinks green tea."):
        memory.agent.call(notes.tool("remember"), text=text)
    memory.say("Round to whole numbers.")

    recalled = memory.recalled("Which prices do we quote?")
    assert EUROS in recalled
    assert "Round to whole numbers." in recalled
    assert "green tea" not in recalled
    assert memory.recalled("Which prices do we quote?", api=memory.install.api("operator")) == ""

    (found,) = memory.admin.items("/memory/facts", search="prices")
    assert memory.forget("fact", found["id"])["status"] == "forgotten"
    assert EUROS not in memory.recalled("Which prices do we quote?")
    memory.forget("everything")
    assert memory.recalled("green tea") == ""
    assert memory.honcho.requests == []


@pytest.mark.parametrize("door", ["tool", "one note", "all notes"])
def test_a_deleted_note_does_not_come_back_as_the_remark_that_it_came_from(memory, door):
    memory.configure(provider="builtin")
    notes = memory.install.connect(None, memory.agent, connector="builtin", startingPermissions="allow_all")
    memory.say("Remember that I am allergic to walnuts.")
    memory.agent.call(notes.tool("remember"), text="Allergic to walnuts.")
    assert memory.recalled("walnuts").count("walnuts") == 2

    (note,) = memory.admin.items("/notes", connectionId=notes.id)
    if door == "tool":
        memory.agent.call(notes.tool("forget"), id=note["id"])
    elif door == "one note":
        memory.admin.delete(f"/notes/{note['id']}")
    else:
        memory.admin.post("/own-notes/delete")
    assert "walnuts" not in memory.recalled("walnuts")
