from contextlib import ExitStack
from functools import cache

import pytest

from tests.harness.tool_server import ToolServer
from tests.workflow.desk import Desk, bank_tools


@pytest.fixture(scope="package")
def installs(new_install):
    """Installs of their own, because who decides on one connection changes who has an inbox at all."""
    with ExitStack() as running:
        yield cache(lambda mode: running.enter_context(new_install(mode)))


@pytest.fixture
def bank():
    with ToolServer(bank_tools()) as server:
        yield server


@pytest.fixture(params=["embedded", pytest.param("production", marks=pytest.mark.slow)])
def desk(request, installs, bank):
    return Desk(installs(request.param), bank)


@pytest.fixture
def embedded_desk(installs, bank):
    return Desk(installs("embedded"), bank)
