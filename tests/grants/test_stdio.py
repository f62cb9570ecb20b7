import json
import shlex
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from tests.harness.agent import messages_in
from tests.harness.outside import node_command
from tests.harness.programs import has_ended
from tests.harness.storage import everything_stored
from tests.harness.waiting import eventually

COMMAND = [sys.executable, "-S", str(Path(__file__).with_name("stdio_server.py"))]
TOKEN = "service-token-5f1c9a"


class Scene:
    def __init__(self, install, command=COMMAND, **fields):
        self.agent = install.add_agent(holdSeconds=0)
        self.connection = install.connect(
            None, self.agent, command=command, **{"startingPermissions": "allow_all"} | fields
        )

    def call(self, name, /, **arguments):
        return self.agent.call(self.connection.tool(name), **arguments)

    def get(self, name):
        return json.loads(self.call(name).text)

    @property
    def grant(self):
        return self.connection.api.items(f"{self.connection.path}/grants")[0]


def have_ended(*pids):
    return eventually(lambda: all(map(has_ended, pids)))


def test_one_child_starts_on_demand_and_serves_reads_writes_and_refreshes(install):
    scene = Scene(install)
    assert not scene.grant["running"]
    with ThreadPoolExecutor() as threads:
        pids = set(threads.map(scene.get, ["get_pid", "set_pid"] * 4))
    scene.connection.refresh()
    assert pids == {scene.get("get_pid")}
    assert scene.grant["running"]


def test_a_crash_leaves_the_write_unknown_and_the_next_call_starts_a_new_child(install):
    scene = Scene(install)
    first, helper = scene.get("get_pid"), scene.get("get_helper")
    assert "exit code 3" in scene.call("save_and_crash").text
    assert install.admin.calls_of(scene.agent)[0]["status"] == "unknown"
    assert scene.get("get_pid") != first
    assert have_ended(helper)


def test_the_child_gets_its_own_variables_only_and_their_secrets_never_come_back(install, admin):
    variables = {"SERVICE_TOKEN": TOKEN, "DATA_FOLDER": "/srv/data/2026-reports"}
    scene = Scene(install, [*COMMAND, "--api-key", "argument-key-77"], environment=variables)

    environment = scene.get("get_environment")
    assert (environment["SERVICE_TOKEN"], environment["DATA_FOLDER"]) == ("[REDACTED]", variables["DATA_FOLDER"])
    assert not [name for name in environment if "DOORKEEP" in name]
    assert scene.get("get_arguments") == ["--api-key", "[REDACTED]"]
    assert sorted(scene.grant["stderr"].splitlines()) == ["Listening on stdio", "Started with [REDACTED]"]
    pages = "".join(admin.read(f"/connectors/{scene.connection.id}/{tab}/") for tab in ("credentials", "settings"))
    assert "Started with [REDACTED]" in pages
    seen = pages + str(install.admin.get(scene.connection.path)) + everything_stored(install)
    assert TOKEN not in seen
    assert "argument-key-77" not in seen


def test_a_new_variable_or_command_replaces_the_child_and_keeps_the_other_secrets(install):
    scene = Scene(install, [*COMMAND, "--token=argument-key-77"], environment={"A": "1", "B": "2"})
    first = scene.get("get_pid")
    shown = scene.connection.change(environment={"B": "", "C": "3"})["command"]
    assert scene.grant["variables"] == ["A", "C"]
    scene.connection.change(command=shlex.join([*shown, "more"]))
    assert psutil.Process(scene.get("get_pid")).cmdline()[-2:] == ["--token=argument-key-77", "more"]
    assert have_ended(first)


def test_removing_pausing_and_revoking_end_the_child_with_all_that_it_started(install):
    removed, paused, revoked = scenes = [Scene(install) for _ in range(3)]
    pids = [scene.get(name) for scene in scenes for name in ("get_pid", "get_helper")]
    install.admin.delete(removed.connection.path)
    paused.connection.change(paused=True)
    install.admin.delete(f"{revoked.connection.path}/grants/{revoked.grant['id']}")
    assert have_ended(*pids)


def test_progress_is_relayed_and_the_servers_own_requests_are_declined(install):
    scene = Scene(install)
    params = {"name": scene.connection.tool("get_slowly"), "_meta": {"progressToken": "mine"}}
    *_, progress, reply = messages_in(scene.agent.post("tools/call", params))
    assert progress["params"]["progressToken"] == "mine"
    assert reply["result"]["content"][0]["text"] == "-32601"


def test_each_person_has_a_child_of_their_own_whose_variables_only_an_admin_sets(install):
    scene, operator = Scene(install, credentialFor="personal"), install.api("operator")
    theirs = install.add_agent(api=operator)
    scene.connection.change(agents=[scene.agent.id, theirs.id])
    grants = f"{scene.connection.path}/grants"
    assert operator.http.post(grants, json={"environment": {"A": "1"}}).status_code == 403
    install.admin.post(grants, {"person": "operator", "environment": {"A": "1"}})

    assert int(theirs.call(scene.connection.tool("get_pid")).text) != scene.get("get_pid")
    assert [grant["stderr"] for grant in operator.items(grants)] == [None]
    assert operator.get(scene.connection.path)["command"] is None


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"command": "no-such-program"}, "could not be started: No such file"),
        ({"command": [*COMMAND, "--broken"], "environment": {"SERVICE_TOKEN": TOKEN}}, "A setting is missing"),
        ({"command": "a | b"}, "without a shell"),
        ({"command": " "}, "Enter a command"),
        ({"command": COMMAND, "url": "http://127.0.0.1:1"}, "has no URL"),
        ({"command": COMMAND, "apiKey": "a-key"}, "takes no key"),
    ],
)
def test_a_command_that_does_not_work_says_why_and_saves_nothing(install, fields, message):
    before = install.admin.get("/connections")["count"]
    response = install.admin.http.post("/connections", json={"connector": "custom", "agents": [], **fields})
    assert message in response.json()["detail"]
    assert TOKEN not in response.text
    assert install.admin.get("/connections")["count"] == before


def test_commands_are_refused_by_default_and_in_production(doorkeep):
    reason = "needs the embedded mode" if doorkeep.worker else "set DOORKEEP_ALLOW_COMMANDS"
    with pytest.raises(AssertionError, match=reason):
        doorkeep.connect(None, command=COMMAND)


@pytest.mark.slow
def test_a_child_is_ended_when_idle_when_stuck_and_at_shutdown(own_install):
    install = own_install(DOORKEEP_ALLOW_COMMANDS=1, DOORKEEP_COMMAND_IDLE_SECONDS=3)
    scene = Scene(install)
    idle = scene.get("get_pid")
    scene.connection.change(timeoutSeconds=1)
    assert "no answer within 1 seconds" in scene.call("get_nothing").text
    scene.connection.change(timeoutSeconds=60)
    assert have_ended(idle)

    pids = scene.get("get_pid"), scene.get("get_helper")
    install.web.terminate()
    assert have_ended(*pids)
    assert "Traceback" not in install.log


@pytest.mark.slow
def test_the_real_memory_server_keeps_what_was_saved_until_a_person_approves_its_deletion(install, tmp_path):
    file = tmp_path / "memory.jsonl"
    command, environment = [node_command("mcp-server-memory")], {"MEMORY_FILE_PATH": str(file)}
    scene = Scene(install, command, environment=environment, startingPermissions="recommended")
    scene.connection.set("create_entities", "allowed")
    scene.call("create_entities", entities=[{"name": "Tea", "entityType": "drink", "observations": ["no sugar"]}])
    assert "no sugar" in scene.call("search_nodes", query="tea").text

    request = scene.call("delete_entities", entityNames=["Tea"])
    assert "no sugar" in file.read_text()
    install.admin.approve(request.call_id)
    assert install.admin.settled(request.call_id)["status"] == "succeeded"
    assert "no sugar" not in file.read_text()


@pytest.mark.slow
def test_the_real_filesystem_server_writes_and_reads_a_large_file(install, tmp_path):
    scene = Scene(install, [node_command("mcp-server-filesystem"), str(tmp_path)])
    path, text = tmp_path / "note.txt", "чай\n" * 100_000
    scene.call("write_file", path=str(path), content=text)
    assert path.read_text() == scene.call("read_text_file", path=str(path)).text == text
    assert "Filesystem Server" in scene.grant["stderr"]


@pytest.mark.slow
def test_the_real_everything_server_gives_every_kind_of_content(install):
    scene = Scene(install, [node_command("mcp-server-everything"), "stdio"])
    assert scene.call("echo", message="hello").text == "Echo: hello"
    assert "image" in [block["type"] for block in scene.call("get-tiny-image")["content"]]
