"""Doorkeep's own recall, recording and forgetting, seen from outside."""

import pytest

from tests.contract.honcho_clients import conclude, listed
from tests.memory.scene import PATIENT, Scene
from tests.standins.http_agent import HttpAgent

EUROS, TEA = "I always want prices in euros.", "I drink green tea in the morning."


@pytest.mark.slow
@pytest.mark.timeout(400)
def test_the_life_of_a_memory(own_install, target, admin):
    with HttpAgent() as remote:
        memory = Scene(own_install(**PATIENT), target, remote)
        api, name = memory.admin, memory.workspace_id

        def facts(**params):
            return {fact["text"]: fact for fact in api.items("/memory/facts", **params)}

        def verdict(key):
            memory.configure(apiKey=key)
            return api.post("/settings/memory/test")["detail"]

        def key_for(workspace_id):
            return admin.post("/keys", params={"workspace_id": workspace_id}).json()["key"]

        assert "has no workspace" in verdict(target.admin_key)
        assert "did not accept" in verdict("wrong")
        assert "no access to this workspace" in verdict(key_for("other"))
        assert "Connected" in verdict(key_for(name))

        euros, tea = memory.say(EUROS), memory.say(TEA)
        memory.say("A marker <|endoftext|> and then " + "many words " * 2400, threadId=tea["threadId"])
        with target.client(target.admin_key, f"/v3/workspaces/{name}") as workspace:
            target.wait_for_worker(lambda: len(facts()) >= 2 and _is_idle(workspace))
            assert EUROS in memory.recalled("Which prices do I want?", threadId=euros["threadId"])
            (fact,) = (fact for text, fact in facts(search="prices in euros").items() if "euros" in text)
            assert fact["threadId"] == euros["threadId"]

            memory.forget("fact", fact["id"])
            assert "euros" not in memory.recalled("Which prices do I want?")

            report = memory.forget("thread", tea["threadId"])
            assert facts() == {}
            target.derive()
            memory.report(report, lambda now: now["status"] == "forgotten")
            memory.say("Still here.", threadId=tea["threadId"])
            target.wait_for_worker(lambda: facts() and _is_idle(workspace))

            conclude(workspace, "Left by Slab.")
            memory.install.command("import_memory", "admin", check=True)
            workspace.put(f"/peers/{memory.peer()}/card", json={"peer_card": ["Role: buyer"]})
            assert {"Left by Slab.", "Role: buyer"} < facts().keys()

            report = memory.forget("everything")
            target.derive()
            memory.report(report, lambda now: now["status"] == "forgotten")
            assert (facts(), memory.recalled(), listed(workspace, "/sessions/list", "id")) == ({}, "", [])


def _is_idle(workspace):
    status = workspace.get("/queue/status").json()
    return not (status["pending_work_units"] or status["in_progress_work_units"])
