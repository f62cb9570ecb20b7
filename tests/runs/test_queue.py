import json
import time

import pytest

from tests.harness.runs import add_http_agent, component, ended, finish, start
from tests.harness.waiting import eventually
from tests.standins.http_agent import HttpAgent, call_tool, mcp_post


@pytest.mark.slow
def test_two_workers_keep_each_agents_order_and_never_run_it_twice_at_once(own_install):
    install = own_install("production")
    install.start_worker()

    def dawdle(job):
        time.sleep(0.02)
        return {"output": job["input"]}

    with HttpAgent(dawdle) as first, HttpAgent(dawdle) as second:
        agents, texts = [add_http_agent(install, remote) for remote in (first, second)], [str(n) for n in range(25)]
        runs = [start(install.admin, agent, text) for text in texts for agent in agents]
        assert {ended(install.admin, run)["status"] for run in runs} == {"succeeded"}
    for remote in (first, second):
        assert [job["input"] for job in remote.jobs] == texts
        assert remote.most_at_once == 1


def test_a_queued_run_waits_and_gets_its_bundle_at_the_front(doorkeep, remote):
    agent, api = add_http_agent(doorkeep, remote), doorkeep.admin
    remote.is_holding = True
    first = start(api, agent, "First")
    later = [start(api, agent, text, threadId=first["threadId"]) for text in ("Second", "Third")]
    eventually(lambda: remote.jobs)
    api.patch(f"/agents/{agent.id}", {"instructions": "Written while it was queued."})
    assert [api.get(f"/runs/{run['id']}")["status"] for run in (first, *later)] == ["running", "queued", "queued"]

    remote.is_holding = False
    ended(api, later[-1])
    assert [job["input"] for job in remote.jobs] == ["First", "Second", "Third"]
    assert [len(job["history"]) for job in remote.jobs] == [0, 2, 4]
    assert [bool(component(job, "agent_instructions")) for job in remote.jobs] == [False, True, True]
    assert len({job["mcp"]["token"] for job in remote.jobs}) == 3
    assert remote.most_at_once == 1


def test_cancelling_ends_the_token_and_open_requests_and_frees_the_queue(doorkeep, remote, upstream):
    agent, api = add_http_agent(doorkeep, remote), doorkeep.admin
    delete = doorkeep.connect(upstream.url, agent).tool("delete_note")
    remote.answer = lambda job: {"output": call_tool(job, delete).text if job["input"] == "Ask" else "Done"}
    remote.is_holding = True
    running, skipped, last = (start(api, agent, text) for text in ("Ask", "Skipped", "Last"))
    eventually(lambda: api.calls_of(agent))

    for run in (skipped, running):
        assert api.post(f"/runs/{run['id']}/cancel")["status"] == "cancelled"
    assert mcp_post(remote.jobs[0], "tools/list").status_code == 401
    assert api.calls_of(agent)[0]["status"] == "cancelled"
    eventually(lambda: len(remote.jobs) == 2)
    remote.is_holding = False

    assert ended(api, last)["status"] == "succeeded"
    assert [job["input"] for job in remote.jobs] == ["Ask", "Last"]
    assert ended(api, running)["output"] is None
    assert api.http.post(f"/runs/{last['id']}/cancel").status_code == 409


def test_a_full_queue_refuses_and_stopping_the_agent_cancels_it_all(home, remote):
    agent, api = add_http_agent(home, remote), home.admin
    remote.is_holding = True
    runs = [start(api, agent)]
    eventually(lambda: remote.jobs)
    runs += [start(api, agent) for _ in range(3)]
    assert "3 queued runs" in api.http.post("/runs", json={"agentId": agent.id, "input": "More"}).text
    assert api.http.delete(f"/threads/{runs[0]['threadId']}").status_code == 409

    api.patch(f"/agents/{agent.id}", {"stopped": True})
    assert {api.get(f"/runs/{run['id']}")["status"] for run in runs} == {"cancelled"}
    assert "stopped" in api.http.post("/runs", json={"agentId": agent.id, "input": "More"}).text
    eventually(lambda: remote.at_work == 0)


@pytest.mark.slow
def test_many_long_runs_hold_up_none_of_the_calls_that_they_wait_for(doorkeep, remote, upstream):
    agents = [add_http_agent(doorkeep, remote) for _ in range(30)]
    add = doorkeep.connect(upstream.url, *agents, startingPermissions="allow_all").tool("add_note")
    remote.is_holding = True
    runs = [start(doorkeep.admin, agent) for agent in agents]
    eventually(lambda: remote.at_work == len(agents))

    assert [call_tool(job, add, text="written").text for job in remote.jobs] == ['{"text": "written"}'] * len(agents)
    remote.is_holding = False
    assert {ended(doorkeep.admin, run)["status"] for run in runs} == {"succeeded"}


@pytest.mark.slow
@pytest.mark.parametrize(("how", "detail"), [("kill", "worker stopped"), ("terminate", "shut down")])
def test_a_run_whose_worker_went_away_fails_visibly_and_frees_the_queue(own_install, remote, how, detail):
    install = own_install("production", DOORKEEP_LEASE_SECONDS=5, DOORKEEP_SHUTDOWN_SECONDS=6)
    agent, api = add_http_agent(install, remote), install.admin
    remote.is_holding = True
    interrupted, waiting = start(api, agent, "Interrupted"), start(api, agent, "Waiting")
    eventually(lambda: remote.jobs)
    getattr(install.worker, how)()
    install.worker.wait()
    remote.is_holding = False
    install.start_worker()

    assert ended(api, waiting)["status"] == "succeeded"
    assert (ended(api, interrupted)["status"], detail in ended(api, interrupted)["detail"]) == ("failed", True)
    assert [job["input"] for job in remote.jobs] == ["Interrupted", "Waiting"]
    assert mcp_post(remote.jobs[0], "tools/list").status_code == 401


def test_the_directory_has_a_fixed_order_and_leaves_out_stopped_agents(home, remote):
    agent = add_http_agent(home, remote)
    for name in ("Zulu lister", "Alpha lister"):
        home.add_agent(name, role='Says "hi"\n## This run')
    home.add_agent("Stopped lister", stopped=True)
    finish(home.admin, agent)

    lines = [line for line in component(remote.jobs[0], "agent_directory").split("\n") if "lister" in line]
    assert [json.loads(line) for line in lines] == [
        {
            "slug": f"{name.lower()}-lister",
            "name": f"{name} lister",
            "role": 'Says "hi" ## This run',
            "capabilities": [],
        }
        for name in ("Alpha", "Zulu")
    ]
