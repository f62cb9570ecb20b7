"""Schemathesis finds no 5xx in the REST API."""

import pytest
from hypothesis import HealthCheck, Phase, given, settings

from tests.conftest import MODES
from tests.harness.scene import Scene
from tests.standins.http_agent import HttpAgent


def aimed_at(url, value):
    """Generated input must reach no server but the test's own."""
    if isinstance(value, dict):
        own = {"url": url} if value.get("connector", "builtin") != "builtin" else {}
        return {name: url if "url" in name.lower() else aimed_at(url, each) for name, each in value.items()} | own
    return [aimed_at(url, each) for each in value] if isinstance(value, list) else value


def real_ids(scene):
    """So that generated bodies get past the look-up, to the code behind it."""
    run = scene.admin.post("/runs", {"agentId": scene.agent.id, "input": "Hello", "mode": "chat"})
    operator = scene.install.api("operator").get("/me")
    by_resource = {"agents": scene.agent.id, "connections": scene.connection.id, "people": operator["id"]}
    return by_resource | {
        "approvals": (call := scene.ask()),
        "calls": call,
        "runs": run["id"],
        "threads": run["threadId"],
    }


@pytest.mark.slow
@pytest.mark.timeout(1200)
@pytest.mark.parametrize("mode", MODES)
def test_no_request_gives_a_server_error(own_install, upstream, mode):
    import schemathesis  # Here, so that runs which leave this test out don't wait for it to load.

    install, failures = own_install(mode), {}
    with HttpAgent() as remote:
        scene = Scene(install, upstream, adapter={"type": "http", "url": remote.url})
        ids = real_ids(scene)
        schema = schemathesis.openapi.from_url(f"{install.url}/api/openapi.json")
        operations = sorted(
            (each.ok() for each in schema.get_all_operations()), key=lambda each: each.method == "delete"
        )

        def try_out(operation):
            resource = operation.path.split("/")[2]
            token = scene.agent.token if resource == "turns" else scene.admin.token
            tried = []

            @settings(max_examples=16, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
            @given(operation.as_strategy() | operation.as_strategy(schemathesis.GenerationMode.NEGATIVE))
            def check(case):
                tried.append(case)
                case.body = aimed_at(upstream.url, case.body)
                if len(tried) % 4 and resource in ids and case.path_parameters:
                    real = {next(iter(case.path_parameters)): ids[resource], "name": "get_note"}
                    case.path_parameters |= {name: real[name] for name in real.keys() & case.path_parameters.keys()}
                reply = case.call(headers={"Authorization": f"Bearer {token}"}, timeout=60)
                if reply.status_code >= 500:
                    failures[operation.label] = (case.path_parameters, case.query, case.body)

            check()

        for operation in operations:
            try_out(operation)
    assert len(operations) > 50
    assert not failures, install.log[-6000:]
