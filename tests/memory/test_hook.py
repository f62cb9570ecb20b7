"""The Claude Code hook, installed as the page says and fed the payloads that Claude Code documents."""

import json
import os
import subprocess

import pytest

from doorkeep.pages import claude_code
from tests.harness.programs import free_port
from tests.harness.waiting import eventually

EUROS = "Always quote prices in euros."


class Project:
    def __init__(self, folder, url, token):
        self.folder, self.script = folder, folder / claude_code.SCRIPT_PATH
        self.script.parent.mkdir(parents=True)
        self.script.write_text(claude_code.script())
        self.settings = json.loads(claude_code.project_settings(url, token))

    def fire(self, event, **fields):
        """What the hook adds to Claude's context. It must never block, nor show an error."""
        payload = {
            "session_id": "5b1f0c1e-6f0b-4c53-9d6e-2f4f3b8a7c10",
            "transcript_path": str(self.folder / "transcript.jsonl"),
            "cwd": str(self.folder),
            "permission_mode": "default",
            "hook_event_name": event,
        }
        (hook,) = self.settings["hooks"][event][0]["hooks"]
        places = {"PATH": os.environ["PATH"], "HOME": str(self.folder), "CLAUDE_PROJECT_DIR": str(self.folder)}
        done = subprocess.run(
            ["sh", "-c", hook["command"]],
            input=json.dumps(payload | fields, ensure_ascii=False).encode(),
            env=places | self.settings["env"],
            stdout=subprocess.PIPE,
            check=True,
        )
        if not done.stdout:
            return ""
        output = json.loads(done.stdout)["hookSpecificOutput"]
        assert output["hookEventName"] == event
        return output["additionalContext"]

    def stop(self):
        return self.fire("Stop", stop_hook_active=False, last_assistant_message="A reply.")


@pytest.fixture
def project(memory, tmp_path):
    return Project(tmp_path / "a project", memory.install.url, memory.outside_agent(relaysPersonInput=True).token)


def test_a_prompt_gets_recall_and_is_recorded_once_claude_stops(memory, project):
    memory.teach(EUROS)
    assert EUROS in project.fire("UserPromptSubmit", prompt="Write the 価格 list")
    project.fire("UserPromptSubmit", prompt="And sort it", source="user")
    assert memory.admin.items("/memory/remarks") == []
    assert project.stop() == ""
    eventually(lambda: sorted(memory.recorded) == ["And sort it", "Write the 価格 list"])
    assert len(memory.workspace.sessions) == 1


@pytest.mark.slow
def test_what_no_person_typed_and_what_was_never_answered_is_not_recorded(memory, project):
    project.fire("UserPromptSubmit", prompt="Check the build", source="schedule_wakeup")
    project.fire("UserPromptSubmit", prompt="<task-notification>done</task-notification>")
    assert memory.honcho.requests == []
    project.fire("UserPromptSubmit", prompt="Never mind")
    project.fire("SessionEnd", reason="prompt_input_exit")
    project.stop()
    assert [run["status"] for run in memory.admin.items("/runs", agentId=memory.agent.id)] == ["failed"]
    assert memory.admin.items("/memory/remarks") == []


@pytest.mark.slow
def test_the_frame_stays_closed_within_claude_codes_limit(memory, project):
    memory.configure(maxContextTokens=4000)
    memory.teach(*(f"{'Prefers plain words ' * 12}{number}" for number in range(100)))
    context = project.fire("UserPromptSubmit", prompt="Prefers plain words")
    assert 9000 < len(context) <= 10_000
    assert context.endswith('"\n</long_term_memory>')


def test_it_fails_open(project):
    project.settings["env"]["DOORKEEP_HOOK_TOKEN"] = "revoked"
    assert project.fire("UserPromptSubmit", prompt="Hello") == ""
    project.settings["env"]["DOORKEEP_HOOK_URL"] = f"http://127.0.0.1:{free_port()}"
    assert project.fire("UserPromptSubmit", prompt="Hello") == ""
    assert project.fire("UserPromptSubmit") == project.stop() == ""
    project.script.unlink()
    assert project.fire("UserPromptSubmit", prompt="Hello") == ""
