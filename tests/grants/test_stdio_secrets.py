"""Which parts of a command and its variables count as secret."""

import shlex

import pytest

from connectors.stdio import commands


@pytest.mark.parametrize(
    ("name", "value", "struck"),
    [
        ("GITHUB_PAT", "abcd-efgh-ijkl", ["abcd-efgh-ijkl"]),
        ("ANYTHING", "Zk3mQ9xT7vB2nL5pW8rY", ["Zk3mQ9xT7vB2nL5pW8rY"]),
        ("DATABASE_URL", "postgres://app:hunter2-42@db/app", ["hunter2-42"]),
        ("MEMORY_FILE_PATH", "/srv/memory-2026/graph.jsonl", []),
        ("BASE_URL", "https://api2.example.com/v1", []),
        ("REGION", "eu-central-1", []),
        ("GIT_AUTHOR_NAME", "Release Bot", []),
        ("AUTH_MODE", "none", []),
    ],
)
def test_only_variables_that_may_be_secret_are_struck(name, value, struck):
    assert commands.secrets(["server"], {name: value}) == struck


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("server1 --token 1 --port 1", "server1 --token … --port 1"),
        ("server --token=abc /srv/data", "server --token=… /srv/data"),
        ("server --header 'Authorization: Bearer abc'", "server --header 'Authorization: Bearer …'"),
        ("server postgres://app:abc@db/app", "server postgres://app:…@db/app"),
    ],
)
def test_a_command_is_shown_without_its_secrets(typed, shown):
    assert commands.shown(shlex.split(typed)) == shlex.split(shown)
