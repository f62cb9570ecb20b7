"""A pytest plugin: which tests run, and in which worker."""

import os
from pathlib import PurePath

import pytest
from xdist.scheduler import LoadScopeScheduling

COSTLY_FIXTURES = {"browser", "own_install", "production"}
CORE_FOLDERS = {"browser", "gateway", "promises"}
# They go first, so that no worker is left alone with one at the end.
LONGEST_FOLDERS = {"browser", "chaos", "conformance", "fuzz", "operations", "promises"}
# Folders that use the same installs as another.
COMPANIONS = {"gateway": "promises", "memory": "promises", "catalog": "grants", "setup": "grants"}


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="also run the tests marked slow")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--slow"):
        config.hook.pytest_deselected(items=[item for item in items if _is_slow(item)])
        items[:] = [item for item in items if not _is_slow(item)]
    items.sort(key=lambda item: item.path.parent.name not in LONGEST_FOLDERS)


def _is_slow(item):
    """Besides those marked so: tests that need PostgreSQL, a browser or an install of their own, outside the core."""
    on_postgres = hasattr(item, "callspec") and "production" in item.callspec.params.values()
    is_costly = on_postgres or not COSTLY_FIXTURES.isdisjoint(item.fixturenames)
    return item.get_closest_marker("slow") or (is_costly and item.path.parent.name not in CORE_FOLDERS)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"CI allows no skips: {report.longrepr}"
    return report


def pytest_xdist_make_scheduler(config, log):
    return _ByFolder(config, log) if config.getoption("dist") == "load" else None


class _ByFolder(LoadScopeScheduling):
    """A folder's tests share their installs, which only one worker then has to start."""

    def _split_scope(self, nodeid):
        folder = PurePath(nodeid.partition("::")[0]).parent.name
        return COMPANIONS.get(folder, folder)
