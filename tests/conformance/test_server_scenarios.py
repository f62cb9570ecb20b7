"""The official MCP conformance suite, run through Doorkeep: suite -> a relay that adds the token -> /mcp -> fixture."""

import subprocess
from pathlib import Path

import httpx
import pytest
from starlette.requests import Request
from starlette.responses import Response

from tests.conformance.fixture import fixture_app
from tests.harness.outside import node_command
from tests.standins.serving import serve

RELAYED = {"content-type", "mcp-session-id"}

pytestmark = pytest.mark.slow


def adding_the_token(agent):
    """The suite has no option for a header. Everything else, Host and Origin included, passes unchanged."""

    async def relay(scope, receive, send):
        if scope["type"] == "http":
            request = Request(scope, receive)
            headers = [*request.headers.raw, *agent.headers.items()]
            async with httpx.AsyncClient(verify=False, timeout=30) as http:
                reply = await http.request(request.method, agent.mcp_url, headers=headers, content=await request.body())
            await Response(
                reply.content, reply.status_code, {name: reply.headers[name] for name in reply.headers.keys() & RELAYED}
            )(scope, receive, send)

    return relay


@pytest.fixture(scope="module")
def run_suite(new_install):
    suite = node_command("conformance", at_least=22)
    with new_install() as install, serve(fixture_app()) as fixture:
        agent = install.add_agent()
        install.connect(f"{fixture}/mcp", agent, prefix="", startingPermissions="allow_all")
        with serve(adding_the_token(agent)) as url:

            def run(*options):
                command = [suite, "server", "--url", f"{url}/mcp", *options]
                done = subprocess.run(command, cwd=install.home, capture_output=True, text=True)
                assert done.returncode == 0, done.stdout + done.stderr
                return done.stdout

            yield run


@pytest.mark.parametrize("revision", ["2025-11-25", "2026-07-28"])
def test_every_required_scenario_passes_or_is_in_the_baseline(run_suite, revision):
    baseline = Path(__file__).with_name(f"baseline-{revision}.yml")
    assert "Baseline check passed" in run_suite("--requirements", revision, "--expected-failures", baseline)


@pytest.mark.parametrize(
    "scenario", ["http-header-validation", "http-custom-header-server-validation", "json-schema-2020-12"]
)
def test_the_scenarios_on_headers_and_schemas_that_are_not_scored_pass_too(run_suite, scenario):
    assert " 0 failed" in run_suite("--scenario", scenario, "--spec-version", "2026-07-28")
