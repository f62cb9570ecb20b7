"""Variables, as people really write them."""

import os
import subprocess
import sys

import pytest

from tests.harness.install import ROOT


def read(home, name, value, setting):
    """Only the settings are loaded, which is quick."""
    command = [sys.executable, "-c", f"import doorkeep.settings as s; print(repr(s.{setting}))"]
    environment = {"PATH": os.defpath, "PYTHONPATH": str(ROOT), "DOORKEEP_HOME": str(home), name: value}
    done = subprocess.run(command, env=environment, cwd=home, capture_output=True, text=True)
    return (done.stdout or done.stderr).splitlines()[-1]


@pytest.mark.parametrize(
    ("setting", "value", "expected"),
    [
        ("TRUSTED_PROXIES", "10.0.0.1, 10.0.0.2,", ["10.0.0.1", "10.0.0.2"]),
        ("CALLS_PER_MINUTE", "", 6000),
        ("RECALL_SECONDS", " 2.5\r\n", 2.5),
        ("ALLOW_COMMANDS", "True", True),
        ("SECRET_KEY", "$" + "x" * 32, "$" + "x" * 32),
    ],
)
def test_a_value_is_read_as_it_was_meant(tmp_path, setting, value, expected):
    assert read(tmp_path, f"DOORKEEP_{setting}", value, setting) == repr(expected)


@pytest.mark.parametrize(
    ("name", "value", "says"),
    [
        ("DOORKEEP_TURN_SECONDS", "3,600", "is a number in plain digits, not “3,600”"),
        ("DOORKEEP_HEALTH_SECONDS", "15m", "is a number in plain digits, not “15m”"),
        ("DOORKEEP_ALLOW_COMMANDS", "enabled", "is 1 or 0"),
        ("DOORKEEP_LOG_LEVEL", "verbose", "is one of warning, debug"),
        ("DATABASE_URL", "mysql://127.0.0.1/doorkeep", "looks like postgresql://"),
    ],
)
def test_a_value_that_could_be_misread_is_refused(tmp_path, name, value, says):
    assert f"ImproperlyConfigured: {name} {says}" in read(tmp_path, name, value, "HOME")
