"""Backup and restore, the move to PostgreSQL, and the secret."""

import resource
import sqlite3
import stat
from contextlib import closing
from functools import partial
from zipfile import ZipFile

import pytest

from tests.harness.install import Install
from tests.harness.programs import stop
from tests.harness.scene import Scene

pytestmark = pytest.mark.slow


def fill(install, upstream):
    """A little of everything, and a way to tell that it is all still there."""
    scene = Scene(install, upstream)
    notes = install.connect(None, scene.agent, connector="builtin")
    scene.agent.call(notes.tool("remember"), text="The invoices are in Zürich.")
    scene.agent.call(scene.add, text="done")
    scene.pending = scene.ask(text="open")
    scene.search = notes.tool("search_memories")
    scene.before = [scene.admin.get(path) for path in ("/agents", f"{scene.connection.path}/actions")]
    return scene


def assert_whole(scene):
    assert [scene.admin.get(path) for path in ("/agents", f"{scene.connection.path}/actions")] == scene.before
    assert [call["arguments"]["text"] for call in scene.admin.calls_of(scene.agent)[:2]] == ["open", "done"]
    assert "Zürich" in scene.agent.call(scene.search, query="invoice").text
    assert scene.agent.call(scene.add, text="again").text == '{"text": "again"}'


def in_place_of(old, home, **environment):
    """An install on the old one's port, so that its clients carry on."""
    new = Install(home, **environment)
    new.port, new.url = old.port, old.url
    return new


@pytest.mark.parametrize("mode", ["embedded", "production"])
def test_a_live_backup_restores_whole_and_its_open_requests_never_run(own_install, upstream, tmp_path, mode):
    upstream.key = "key-0123456789"
    old, file = own_install(mode), tmp_path / "backup.zip"
    scene = fill(old, upstream)
    old.command("backup", file, check=True)
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert "in use" in old.command("restore", file).stderr
    stop(old.web)

    new = in_place_of(old, tmp_path / "new")
    new.command("restore", file, check=True)
    with new:
        assert_whole(scene)
        assert scene.agent.wait(scene.pending).status == "cancelled"


def test_moving_to_postgresql_keeps_open_requests(own_install, upstream, tmp_path, postgres, redis):
    old, file = own_install(), tmp_path / "backup.zip"
    scene = fill(old, upstream)
    stop(old.web)
    old.command("backup", file, check=True)

    new = in_place_of(old, tmp_path / "new", DATABASE_URL=postgres.new_database(), REDIS_URL=redis.new_database())
    new.command("restore", "--move", file, check=True)
    with new:
        assert_whole(scene)
        assert scene.admin.settled(scene.admin.approve(scene.pending)["id"])["status"] == "succeeded"
        new.connect(upstream.url, scene.agent)


def test_a_backup_that_cannot_be_restored_says_why(embedded, tmp_path):
    file, new = tmp_path / "backup.zip", Install(tmp_path / "new")
    embedded.command("backup", "--without-secret", file, check=True)
    assert "needs another secret" in new.command("restore", file).stderr
    whole = file.read_bytes()
    with ZipFile(file) as archive:
        last = archive.infolist()[-1]
    rows_at = last.header_offset + len(last.FileHeader())
    for damaged in (whole[:-200], whole[:rows_at] + b"\xff" + whole[rows_at + 1 :]):
        file.write_bytes(damaged)
        assert "can't be read as a Doorkeep backup" in new.command("restore", file).stderr


def test_a_backup_that_runs_out_of_room_leaves_nothing(tmp_path):
    install, backups = Install(tmp_path / "home"), tmp_path / "backups"
    backups.mkdir()
    install.command("api_token", "admin", check=True)
    with closing(sqlite3.connect(install.home / "doorkeep.sqlite3")) as database:
        # While this is open, SQLite's own files are in place, so only the backup has to grow.
        database.execute("SELECT * FROM django_migrations")
        limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (500, 500))
        assert "can't be written" in install.command("backup", backups / "backup.zip", preexec_fn=limit).stderr
    assert list(backups.iterdir()) == []


def test_a_backup_neither_makes_an_install_nor_migrates_one(tmp_path):
    install, file = Install(tmp_path / "mistyped"), tmp_path / "backup.zip"
    assert f"There is no Doorkeep in {install.home}" in install.command("backup", file).stderr

    install.command("api_token", "admin", check=True)
    install.command("migrate", "sessions", "zero", check=True)
    assert "from an earlier Doorkeep" in install.command("backup", file).stderr
    assert not file.exists()


@pytest.mark.parametrize("mode", ["embedded", "production"])
def test_after_rotation_everything_works_and_the_old_secret_does_not(own_install, upstream, mode):
    install = own_install(mode)
    scene, secret_file = fill(install, upstream), install.home / "secret.key"
    old_secret = secret_file.read_text()
    assert "Stop every Doorkeep process" in install.command("rotate_secret").stderr
    install.__exit__()
    install.command("rotate_secret", check=True)
    new_secret = secret_file.read_text()

    secret_file.write_text(old_secret)
    assert "The secret is wrong" in install.command("serve", "--port", "0").stderr
    secret_file.unlink()
    assert "The secret is missing" in install.command("serve", "--port", "0").stderr
    assert not secret_file.exists()

    secret_file.write_text(new_secret)
    install.__enter__()
    assert_whole(scene)
    assert scene.ask(text="open") == scene.pending
