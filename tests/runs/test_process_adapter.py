import json
import shlex
import sys
from pathlib import Path

import pytest

from tests.harness.programs import has_ended
from tests.harness.runs import ended, finish, follow_up_in, start
from tests.harness.waiting import eventually
from tests.runs.conftest import EXAMPLES, SERVER_SECRETS

REPORT = """
import json, os, sys
path = os.environ["DOORKEEP_CONNECTION_INSTRUCTIONS_FILE"]
file = path and {"mode": os.stat(path).st_mode & 0o777, "holds": json.load(open(path))}
job = json.load(sys.stdin)
has_token = os.environ["DOORKEEP_MCP_TOKEN"] == job["mcp"]["token"]
print(json.dumps({"job": job, "env": dict(os.environ), "file": file, "argv": sys.argv[1:], "has_token": has_token}))
"""
# It writes its own id and its child's to a file. The child ignores SIGTERM.
FAMILY = """
import os, signal, sys, time
signal.signal(signal.SIGTERM, signal.SIG_IGN)
if child := os.fork():
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    open(sys.argv[1], "w").write(f"{os.getpid()} {child}")
    if sys.argv[2] == "exit":
        print("Done")
        sys.exit()
time.sleep(600)
"""


def add_process_agent(install, code, *arguments, **adapter):
    return install.add_agent(
        adapter={"type": "process", "command": [sys.executable, "-c", code, *arguments], **adapter}
    )


def test_a_process_gets_the_json_a_private_file_and_nothing_of_doorkeeps(home, upstream):
    line = f"{shlex.join([sys.executable, '-c', REPORT])} $HOME 'two words' *"
    agent = home.add_agent(adapter={"type": "process", "command": line, "environment": {"REGION": "north"}})
    without = json.loads(finish(home.admin, agent)["output"])
    home.connect(upstream.url, agent, agentInstructions={"text": "Read the notes first."})
    report = json.loads(finish(home.admin, agent, "ü" * 50_000)["output"])

    job, env = report["job"], report["env"]
    path = env["DOORKEEP_CONNECTION_INSTRUCTIONS_FILE"]
    assert (job["input"], report["argv"], env["REGION"]) == ("ü" * 50_000, ["$HOME", "two words", "*"], "north")
    assert (env["DOORKEEP_MCP_URL"], report["has_token"]) == (job["mcp"]["url"], True)
    assert report["file"] == {"mode": 0o600, "holds": job["connectionInstructions"]}
    assert env["PAPERCLIP_CONNECTION_INSTRUCTIONS_FILE"] == path
    assert not Path(path).parent.exists()
    assert not env.keys() & {"DOORKEEP_HOME", "DATABASE_URL", "REDIS_URL", *SERVER_SECRETS}
    assert (without["file"], without["env"]["PAPERCLIP_CONNECTION_INSTRUCTIONS_FILE"]) == ("", "")


@pytest.mark.parametrize(
    ("code", "detail", "said"),
    [
        ("import os, sys; sys.exit('Bad key ' + os.environ['API_KEY'])", "status 1", "Bad key [REDACTED]"),
        ("while True: print('x' * 1000)", "larger than the limit", None),
    ],
)
def test_a_failing_or_flooding_process_fails_its_run(home, code, detail, said):
    run = finish(home.admin, add_process_agent(home, code, environment={"API_KEY": "k-123456789"}), "x" * 200_000)
    assert (run["status"], detail in run["detail"], run["agentError"]) == ("failed", True, said)


def test_a_missing_program_is_named(home):
    run = finish(home.admin, home.add_agent(adapter={"type": "process", "command": "no-such-program --key secret"}))
    assert run["detail"].startswith("“no-such-program” could not be started")


@pytest.mark.parametrize(
    ("ending", "status"),
    [
        ("cancel", "cancelled"),
        pytest.param("exit", "succeeded", marks=pytest.mark.slow),
        pytest.param("timeout", "failed", marks=pytest.mark.slow),
    ],
)
def test_the_whole_process_group_ends_with_the_run(home, tmp_path, ending, status):
    ids = tmp_path / "ids"
    agent = add_process_agent(home, FAMILY, str(ids), ending, timeoutSeconds=6 if ending == "timeout" else 600)
    run = start(home.admin, agent)
    pids = [int(pid) for pid in eventually(lambda: ids.exists() and ids.read_text().split())]
    if ending == "cancel":
        assert not any(map(has_ended, pids))
        home.admin.post(f"/runs/{run['id']}/cancel")

    assert ended(home.admin, run)["status"] == status
    eventually(lambda: all(map(has_ended, pids)))


def test_the_example_agent_asks_and_reports_the_outcome(home, upstream):
    command = [sys.executable, str(EXAMPLES / "process_agent.py")]
    agent = home.add_agent(holdSeconds=0, adapter={"type": "process", "command": command})
    delete = home.connect(upstream.url, agent).tool("delete_note")
    assert delete in ended(home.admin, home.admin.post(f"/agents/{agent.id}/adapter/test"))["output"]

    run = finish(home.admin, agent, f'{delete} {{"text": "draft"}}')
    assert run["output"].startswith("NOT run yet")
    home.admin.approve(home.admin.calls_of(agent)[0]["id"])
    assert follow_up_in(home.admin, run["threadId"])["output"] == 'delete_note succeeded: {"text": "draft"}'


def test_a_missing_folder_is_named(home, tmp_path):
    run = finish(home.admin, add_process_agent(home, "", folder=str(tmp_path / "gone")))
    assert run["detail"].endswith(f"there is no folder {tmp_path / 'gone'}.")


def test_a_secret_in_a_command_is_not_shown_and_is_kept_when_the_command_comes_back(home):
    agent = add_process_agent(home, "import sys; print(sys.argv[2][::-1], sys.argv[3:])", "--token", "k-123456789")
    shown = home.admin.get(f"/agents/{agent.id}")["adapter"]["command"]
    assert shown[-2:] == ["--token", "…"]
    home.admin.patch(f"/agents/{agent.id}", {"adapter": {"command": [*shown, "-v"]}})
    assert finish(home.admin, agent)["output"] == "987654321-k ['-v']"


@pytest.mark.slow
def test_the_whole_process_group_ends_when_doorkeep_is_killed(own_install, tmp_path):
    install, ids = own_install(DOORKEEP_ALLOW_COMMANDS=1), tmp_path / "ids"
    start(install.admin, add_process_agent(install, FAMILY, str(ids), "stay"))
    pids = [int(pid) for pid in eventually(lambda: ids.exists() and ids.read_text().split())]
    install.web.kill()
    eventually(lambda: all(map(has_ended, pids)))
