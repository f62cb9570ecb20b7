import math

import pytest

from tests.harness.waiting import eventually

EUROS, TEA = "Always quote prices in euros.", "I drink green tea."


def facts(api, **params):
    return [fact["text"] for fact in api.items("/memory/facts", **params)]


def test_a_person_sees_searches_and_previews_their_memory(memory):
    run = memory.say(EUROS)
    memory.honcho.derive()
    memory.teach(TEA, *(f"Filler {number}." for number in range(110)))
    memory.workspace.cards[memory.peer(), memory.peer()] = ["Role: buyer"]

    everything = memory.admin.get("/memory/facts", limit=500)
    assert everything["count"] == len(everything["items"]) == 113
    assert (everything["items"][0]["text"], everything["items"][-1]["threadId"]) == ("Role: buyer", run["threadId"])
    assert facts(memory.admin, offset=111) == [TEA, EUROS]
    assert facts(memory.admin, search="green tea") == [TEA]
    preview = memory.admin.post("/memory/preview", {"prompt": "Do I drink green tea?"})
    assert TEA in preview["text"]
    assert memory.recorded == [EUROS]


def test_forgetting_must_be_confirmed_and_is_logged_without_the_text(memory):
    (fact,) = memory.teach(TEA)
    body = {"scope": "fact", "id": fact["id"]}
    assert memory.admin.http.post("/memory/forgettings", json=body).status_code == 422
    assert memory.admin.http.post("/memory/forgettings", json={"scope": "thread", "confirm": True}).status_code == 400
    assert memory.forget("fact", fact["id"])["status"] == "forgotten"
    assert memory.admin.items("/audit")[0]["text"] == "admin had memory forget one fact."


def test_a_forgotten_fact_takes_its_copies_and_remarks_along(memory):
    memory.say(EUROS)
    memory.say(TEA)
    memory.honcho.derive()
    (copy,) = memory.teach(EUROS)
    report = memory.forget("fact", copy["id"])
    assert report["remains"] == ["The message that it came from stays at Honcho, until you forget that thread."]
    recalled = memory.recalled("prices in euros")
    assert "euros" not in recalled
    assert recalled.count(TEA) == 2


@pytest.mark.slow
def test_a_line_of_the_profile_can_be_forgotten(memory):
    memory.teach()
    memory.workspace.cards[memory.peer(), memory.peer()] = ["Role: buyer", "City: Lisbon"]
    memory.forget("fact", memory.admin.items("/memory/facts", search="lisbon")[0]["id"])
    assert facts(memory.admin) == ["Role: buyer"]


@pytest.mark.slow
def test_a_forgotten_thread_reports_what_remains_until_honcho_has_erased_it(memory):
    thread_id = memory.say(EUROS)["threadId"]
    memory.say(TEA)
    memory.honcho.derive()
    forgotten_session = memory.workspace.messages[0]["session_id"]

    report = memory.forget("thread", thread_id)
    assert (report["status"], report["remains"]) == ("partly_forgotten", ["Honcho has not yet erased 1 message."])
    assert facts(memory.admin) == [TEA]
    assert "euros" not in memory.recalled("prices in euros")

    memory.say("Go on.", threadId=thread_id)
    assert memory.workspace.messages[-1]["session_id"] != forgotten_session
    memory.honcho.derive()
    memory.report(report, lambda now: now["status"] == "forgotten")
    assert memory.recorded == [TEA, "Go on."]


def test_forgetting_everything_takes_facts_that_no_session_holds_and_spares_others(memory):
    operator = memory.install.api("operator")
    memory.say(EUROS)
    memory.say(TEA, api=operator)
    memory.honcho.derive()
    memory.teach(*(f"Tied to no session {number}." for number in range(120)))
    memory.workspace.conclude("In an agent's view.", "agent-1", memory.peer())
    memory.workspace.cards[memory.peer(), memory.peer()] = ["Role: buyer"]
    memory.workspace.join("work-7", {memory.peer(): {}})
    memory.honcho.fail("rate_limit", path="/messages", seconds=50)
    waiting = memory.chat("Still waiting.")

    report = memory.forget("everything")
    assert "Messages stay in 1 session that agents made, which others may share." in report["remains"]
    assert "memory_recording_skipped" in memory.events(waiting)
    assert facts(memory.admin) == []
    assert memory.recalled() == ""
    assert facts(operator) == [TEA]
    assert memory.workspace.sessions["work-7"]["is_active"]


@pytest.mark.slow
def test_what_honcho_learns_late_is_forgotten_too_and_what_is_said_afterwards_is_not(memory):
    memory.say(EUROS)
    (session,) = memory.workspace.sessions
    memory.forget("everything")
    memory.say(TEA)
    memory.honcho.derive()
    memory.teach(EUROS, session_id=session)
    eventually(lambda: facts(memory.admin) == [TEA])


@pytest.mark.slow
def test_forgetting_outlasts_an_outage_and_works_while_memory_is_disabled(memory):
    memory.say(EUROS)
    memory.honcho.derive()
    memory.configure(provider="disabled")
    memory.honcho.fail("error", times=math.inf)
    begun = memory.admin.post("/memory/forgettings", {"scope": "everything", "confirm": True})
    assert memory.report(begun, lambda now: now["error"])["status"] == "working"
    memory.honcho.recover()
    memory.honcho.fail("rate_limit", times=2, seconds=1)
    memory.report(begun, lambda now: now["status"] != "working")
    assert memory.workspace.conclusions == []


@pytest.mark.slow
def test_what_an_earlier_workspace_holds_is_reported(memory):
    thread_id = memory.say(EUROS)["threadId"]
    memory.configure(workspaceId="another")
    assert "no longer in the settings" in memory.forget("thread", thread_id)["remains"][0]


@pytest.mark.slow
def test_facts_that_slab_left_can_be_copied_to_a_person_once(memory):
    workspace = memory.honcho.store.workspace(memory.workspace_id)
    for text in (EUROS, TEA, TEA):
        workspace.conclude(text, "operator", "operator")
    for count in (2, 0):
        assert f"copied {count} new facts" in memory.install.command("import_memory", "admin", check=True).stdout
    assert facts(memory.admin) == [TEA, EUROS]
    assert (
        "no facts about a peer “operatr”" in memory.install.command("import_memory", "admin", "--peer=operatr").stderr
    )
