"""What the `doorkeep` command says before any server runs."""

import re

import pytest

from core import VERSION
from tests.harness.install import ROOT, Install

pytestmark = pytest.mark.slow


def test_help_lists_the_commands_that_the_manual_does_and_the_version_is_doorkeeps(tmp_path):
    install = Install(tmp_path)
    listed = re.findall(r"^  (\w+) ", install.command("--help").stdout, re.MULTILINE)
    rows = (ROOT / "docs/configuration.md").read_text().partition("## Commands")[2]
    first_cells = " ".join(re.findall(r"^\|([^|]+)", rows, re.MULTILINE))
    assert listed == sorted(re.findall(r"(?<= `)\w+", first_cells))
    assert install.command("--version").stdout == f"Doorkeep {VERSION}\n"


def test_an_empty_secret_file_is_named_and_left_alone(tmp_path):
    (tmp_path / "secret.key").write_text("\n")
    assert f"wrong. {tmp_path}/secret.key is empty" in Install(tmp_path).command("doctor").stderr
    assert (tmp_path / "secret.key").read_text() == "\n"


def test_a_worker_is_not_alive_before_the_database_has_tables(tmp_path):
    done = Install(tmp_path).command("alive")
    assert done.returncode == 1
    assert done.stderr.startswith("CommandError: The database can't be used")
