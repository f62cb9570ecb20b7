"""Fixtures. The session's installs are shared, so each test makes its own agents and connections on them."""

import os
import shutil
import signal
from contextlib import ExitStack
from functools import cache

import hypothesis
import pytest
from django.conf import settings
from filelock import FileLock

from tests.harness.browser import chromium, open_page
from tests.harness.install import Install
from tests.harness.scene import Scene
from tests.harness.services import Postgres, Redis
from tests.harness.storage import SQLITE_FILE
from tests.harness.tool_server import ToolServer
from tests.memory.scene import PATIENT
from tests.memory.scene import Scene as MemoryScene
from tests.standins.honcho import Honcho
from tests.standins.http_agent import HttpAgent

pytest_plugins = ["tests.selection"]

MODES = ["embedded", "production"]

# Seeded, and blind to how busy the machine is.
hypothesis.settings.register_profile(
    "steady", derandomize=True, deadline=None, max_examples=150, suppress_health_check=[hypothesis.HealthCheck.too_slow]
)
hypothesis.settings.load_profile("steady")


def pytest_configure():
    # So that a run that is terminated still stops its servers and removes their folders.
    signal.signal(signal.SIGTERM, signal.default_int_handler)


@pytest.fixture(scope="session")
def django_db_modify_db_settings(tmp_path_factory):
    """A file, because threads can't share an in-memory database."""
    settings.DATABASES["default"]["TEST"]["NAME"] = str(tmp_path_factory.mktemp("in-process") / SQLITE_FILE)


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture(scope="session")
def redis():
    with Redis() as server:
        yield server


@pytest.fixture(scope="session")
def new_install(request, tmp_path_factory):
    """Makes an install, for `with`. Its database is a copy of a migrated one, which halves the time of its start."""

    def migrated_file():
        own = tmp_path_factory.getbasetemp()
        home = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "migrated"
        with FileLock(home.with_suffix(".lock")):
            if not home.exists():
                Install(home).migrate()
        return home / SQLITE_FILE

    @cache
    def migrated_database(postgres):
        url = postgres.new_database()
        Install(tmp_path_factory.mktemp("migrated"), DATABASE_URL=url).migrate()
        return url

    def make(mode="embedded", *, is_first_start=False, **environment):
        home = tmp_path_factory.mktemp(mode)
        if mode == "production":
            postgres, redis = map(request.getfixturevalue, ("postgres", "redis"))
            database = postgres.new_database(copy_of=None if is_first_start else migrated_database(postgres))
            environment |= {"DATABASE_URL": database, "REDIS_URL": redis.new_database()}
        elif not is_first_start:
            shutil.copy(migrated_file(), home)
        return Install(home, **environment)

    return make


@pytest.fixture(scope="session")
def embedded(new_install):
    """The default install: one process, SQLite."""
    with new_install("embedded", is_first_start=True) as install:
        yield install


@pytest.fixture(scope="session")
def production(new_install):
    """A web process and a worker, on PostgreSQL and Redis."""
    with new_install("production", is_first_start=True) as install:
        yield install


@pytest.fixture(scope="session")
def experimental(new_install):
    """Commands and the memory connectors are on. It has a variable that no command may inherit."""
    with new_install(DOORKEEP_ALLOW_COMMANDS=1, SECRET_OF_DOORKEEP="kept") as install:
        assert install.admin.get("/settings")["memoryConnectors"] is False
        install.admin.patch("/settings", {"memoryConnectors": True})
        yield install


@pytest.fixture(params=MODES)
def doorkeep(request):
    """Runs the test against each of the two shared installs."""
    return request.getfixturevalue(request.param)


@pytest.fixture
def own_install(new_install):
    """Starts an install for this test alone: `own_install("production", DOORKEEP_LEASE_SECONDS=2)`."""
    with ExitStack() as running:
        yield lambda *mode, **environment: running.enter_context(new_install(*mode, **environment))


@pytest.fixture
def upstream():
    with ToolServer() as server:
        yield server


@pytest.fixture
def scene(doorkeep, upstream):
    return Scene(doorkeep, upstream)


@pytest.fixture
def embedded_scene(embedded, upstream):
    """For behaviour in which the database and the broker play no part."""
    return Scene(embedded, upstream)


@pytest.fixture
def honcho():
    with Honcho() as server:
        yield server


@pytest.fixture
def remote():
    with HttpAgent() as agent:
        yield agent


@pytest.fixture(scope="session")
def memory_install(new_install):
    with new_install(DOORKEEP_LOG_LEVEL="debug", **PATIENT) as install:
        yield install


@pytest.fixture
def memory(memory_install, honcho, remote):
    scene = MemoryScene(memory_install, honcho, remote)
    yield scene
    scene.configure(provider="disabled", url="")


@pytest.fixture(scope="module")
def browser():
    # Playwright keeps an event loop running in this thread, which other modules' tests must not inherit.
    with chromium() as running:
        yield running


@pytest.fixture
def new_page(browser):
    """Opens a page on an install: `new_page(embedded)`."""
    with ExitStack() as pages:
        yield lambda install, **options: pages.enter_context(open_page(browser, install, **options))
